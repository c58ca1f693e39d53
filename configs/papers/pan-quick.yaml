# Pan, Li, Zhou and He 2016, Tables 2 to 6. docs/papers.md says how to get the suites.
# pan.yaml has more seeds, and every reading.
name: pan-quick
study: prioritization
subjects:
  - {path: '${SBSTLAB_DATA}/java/cli-1.6', group: cli}
  - {path: '${SBSTLAB_DATA}/java/codec-1.18', group: codec}
  - {path: '${SBSTLAB_DATA}/java/gson-2.10.1', group: gson}
  - {path: '${SBSTLAB_DATA}/java/jmeter-v1_8', group: jmeter}
  - {path: '${SBSTLAB_DATA}/java/jmeter-v1_8_1', group: jmeter}
seeds: 20
methods:
  - {method: bpn, label: RTCP-BPN}
  - {method: total, label: Class-tl, unit: class}
  - {method: additional, label: Class-al, unit: class}
  - {method: total, label: Diff-tl, unit: class, scope: changed}
  - {method: additional, label: Diff-al, unit: class, scope: changed}
  - {method: random, label: Random}
  - {method: optimal, label: Optimal}
analysis:
  baseline: Random
  # jtopas and phex are missing, and the faults of JMeter are mutants.
  substitutes: true
  tables:
    - name: table-1
      title: The projects (Pan et al., Table 1)
      where: {label: Diff-tl}
      rows: [subject]
      metrics: [network_size, suite_tests, suite_faults]
    - name: tables-2-to-4
      title: APFD over the versions of each project (Pan et al., Tables 2 to 4)
      rows: [group, label]
      metrics: [apfd]
      over: subject
      statistics: [mean, sd, min, max]
    - name: table-5
      title: The ratio to optimal, and the shape of each network (Pan et al., Table 5)
      where: &usual {label: RTCP-BPN, paths: simple, tic: incoming, clamp: false, self_weight: 0, scope: changed}
      rows: [group]
      metrics: [aor, network_size, path_length, diameter, clustering]
  correlations:
    - {x: [network_size, path_length, diameter, clustering], y: aor, by: group, where: *usual}
  claims:
    - name: Second only to Optimal
      published: Tables 2 to 4
      metric: apfd
      by: group
      better: RTCP-BPN
      than: [Class-tl, Class-al, Diff-tl, Diff-al, Random]
    # The smallest substitute stands for jtopas, and the largest for phex. With the paper's own
    # projects, name their groups here and remove `substitutes`. Gains are read as relative.
    - name: Ahead of Class-tl on cli for jtopas
      <<: &jtopas
        <<: &gain {metric: apfd, by: group, of: RTCP-BPN, relative: true, tolerance: 0.005}
        published: Table 2
        where: &on-jtopas {group: cli}
      over: Class-tl
      gain: 0.099
    - {name: Ahead of Class-al on cli for jtopas, <<: *jtopas, over: Class-al, gain: 0.066}
    - {name: Ahead of Diff-tl on cli for jtopas, <<: *jtopas, over: Diff-tl, gain: 0.011}
    - {name: Ahead of Diff-al on cli for jtopas, <<: *jtopas, over: Diff-al, gain: 0.011}
    - {name: Ahead of Random on cli for jtopas, <<: *jtopas, over: Random, gain: 0.329}
    - name: Ahead of Class-tl on gson for phex
      <<: &phex
        <<: *gain
        published: Table 3
        where: &on-phex {group: gson}
      over: Class-tl
      gain: 0.067
    - {name: Ahead of Class-al on gson for phex, <<: *phex, over: Class-al, gain: 0.064}
    - {name: Ahead of Diff-tl on gson for phex, <<: *phex, over: Diff-tl, gain: 0.043}
    - {name: Ahead of Diff-al on gson for phex, <<: *phex, over: Diff-al, gain: 0.046}
    - {name: Ahead of Random on gson for phex, <<: *phex, over: Random, gain: 0.242}
    - name: Ahead of Class-tl on JMeter
      <<: &jmeter
        <<: *gain
        published: Table 4
        where: &on-jmeter {group: jmeter}
      over: Class-tl
      gain: 0.017
    - {name: Ahead of Class-al on JMeter, <<: *jmeter, over: Class-al, gain: 0.02}
    - {name: Ahead of Diff-tl on JMeter, <<: *jmeter, over: Diff-tl, gain: 0.012}
    - {name: Ahead of Diff-al on JMeter, <<: *jmeter, over: Diff-al, gain: 0.007}
    - {name: Ahead of Random on JMeter, <<: *jmeter, over: Random, gain: 0.137}
    - name: On cli for jtopas, steadier than Class-al and Random
      <<: &spread {published: Tables 2 to 4, metric: apfd, by: group, spread: true, better: RTCP-BPN}
      where: *on-jtopas
      than: [Class-al, Random]
    - name: On gson for phex, steadier than all but Optimal
      <<: *spread
      where: *on-phex
      than: [Class-tl, Class-al, Diff-tl, Diff-al, Random]
    - name: On JMeter, steadier than all but Optimal and Class-al
      <<: *spread
      where: *on-jmeter
      than: [Class-tl, Diff-tl, Diff-al, Random]
    - name: Ratio to optimal on cli for jtopas
      <<: &ratio {published: Section 3.4.3, metric: aor, by: group, of: RTCP-BPN, tolerance: 0.02}
      where: *on-jtopas
      value: 0.857
    - {name: Ratio to optimal on gson for phex, <<: *ratio, where: *on-phex, value: 0.904}
    - {name: Ratio to optimal on JMeter, <<: *ratio, where: *on-jmeter, value: 0.921}
    - name: The ratio follows the shape of the network
      published: Table 6
      metric: aor
      by: group
      of: RTCP-BPN
      rises_with: [network_size, path_length, diameter]
      falls_with: clustering
      coefficient: pearson
