# Pan, Li, Zhou and He 2016, Tables 2 to 6. docs/papers.md says how to get the suites.
# Every doubtful reading is swept; the verdicts use the defaults.
name: pan
study: prioritization
subjects:
  - {path: '${SBSTLAB_DATA}/java/cli-1.6', group: cli}
  - {path: '${SBSTLAB_DATA}/java/codec-1.18', group: codec}
  - {path: '${SBSTLAB_DATA}/java/gson-2.10.1', group: gson}
  - {path: '${SBSTLAB_DATA}/java/jmeter-v1_8', group: jmeter}
  - {path: '${SBSTLAB_DATA}/java/jmeter-v1_8_1', group: jmeter}
seeds: 100
methods:
  - method: bpn
    label: RTCP-BPN
    paths: [simple, walks, best]
    tic: [incoming, outgoing]
    clamp: [false, true]
    self_weight: [0, 1]
    scope: [changed, impacted, all]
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
    - name: tables-2-to-4
      title: APFD over the versions of each project (Pan et al., Tables 2 to 4)
      where: {paths: simple, tic: incoming, clamp: false, self_weight: 0}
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
    - name: Better than Class-tl
      published: '9.9, 6.7 and 1.7% on jtopas, phex and JMeter'
      metric: apfd
      by: group
      better: RTCP-BPN
      than: Class-tl
    - name: Better than Class-al
      published: '6.6, 6.4 and 2.0% on jtopas, phex and JMeter'
      metric: apfd
      by: group
      better: RTCP-BPN
      than: Class-al
    - name: Better than Diff-tl
      published: '1.1, 4.3 and 1.2% on jtopas, phex and JMeter'
      metric: apfd
      by: group
      better: RTCP-BPN
      than: Diff-tl
    - name: Better than Diff-al
      published: '1.1, 4.6 and 0.7% on jtopas, phex and JMeter'
      metric: apfd
      by: group
      better: RTCP-BPN
      than: Diff-al
    - name: Better than Random
      published: '32.9, 24.2 and 13.7% on jtopas, phex and JMeter'
      metric: apfd
      by: group
      better: RTCP-BPN
      than: Random
    - name: On JMeter, steadier than all but Optimal and Class-al
      published: Table 4
      metric: apfd
      spread: true
      where: {group: jmeter}
      by: group
      better: RTCP-BPN
      than: [Class-tl, Diff-tl, Diff-al, Random]
    - name: Ratio to optimal on JMeter
      published: Section 3.4.3
      metric: aor
      where: {group: jmeter}
      by: group
      of: RTCP-BPN
      value: 0.921
      tolerance: 0.02
