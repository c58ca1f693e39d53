# Cai, Ren, Hu, Piao and Jiang 2016, Table 3 and Figure 2. docs/papers.md says how to
# get the suites.
# Every doubtful reading is swept; the verdicts use the defaults.
name: cai
study: prioritization
subjects:
  - {path: '${SBSTLAB_DATA}/sir/printtokens'}
  - {path: '${SBSTLAB_DATA}/sir/schedule'}
  - {path: '${SBSTLAB_DATA}/sir/tcas'}
  - {path: '${SBSTLAB_DATA}/sir/totinfo'}
  - {path: '${SBSTLAB_DATA}/sir/replace'}
  - {path: '${SBSTLAB_DATA}/fast/gzip'}
seeds: 100
methods:
  - method: cluster
    label: A
    variant: A
    algorithm: &algorithms [average, k-means]
    distance: &distances [euclidean, jaccard]
    k: &counts [5, 10, 20, 50, 0]
    saturation: &saturations [reset, total, random]
  - method: cluster
    label: B
    variant: B
    algorithm: *algorithms
    distance: *distances
    k: *counts
    saturation: *saturations
    batch_state: [fresh, carried]
  - method: cluster
    label: C
    variant: C
    algorithm: *algorithms
    distance: *distances
    k: *counts
    saturation: *saturations
    batch_state: [fresh, carried]
    weight: [inverse, complement, log]
  # The paper has neither of these.
  - random
  - additional
analysis:
  baseline: random
  # Tables and figures show the default readings; the claims try the others too.
  where: {algorithm: average, distance: euclidean, k: 10, saturation: reset, batch_state: fresh, weight: [inverse, uniform]}
  substitutes: [gzip]
  tables:
    - name: table-2
      title: The suites (Cai et al., Table 2)
      where: {label: random}
      rows: [subject]
      metrics: [suite_units, suite_faults, suite_tests]
    - name: table-3
      title: Mean APFD (Cai et al., Table 3)
      rows: [subject]
      columns: [label]
      metrics: [apfd]
  claims:
    - name: Ordering each batch helps
      published: Table 3, on 5 of 6
      metric: apfd
      order: [B, A]
      at_least: 5
    - name: Weighing rare statements helps
      published: Table 3, on 4 of 6
      metric: apfd
      order: [C, B]
      at_least: 4
    - name: B beats A on tcas and gzip
      published: Table 3, its largest gains
      metric: apfd
      where: {subject: [tcas, gzip]}
      order: [B, A]
    - name: C beats B on totinfo, tcas and gzip
      published: Figure 2
      metric: apfd
      where: {subject: [totinfo, tcas, gzip]}
      order: [C, B]
    - name: A and B are level on printtokens and replace
      published: Figure 2
      metric: apfd
      where: {subject: [printtokens, replace]}
      of: B
      over: A
      gain: 0
      tolerance: 0.005
    - name: B and C tie on tcas, and nearly on replace
      published: Table 3
      metric: apfd
      where: {subject: [tcas, replace]}
      of: C
      over: B
      gain: 0
      tolerance: 0.005
    - name: Weighing helps more than ordering
      published: Table 3
      metric: apfd
      by: all
      of: C
      over: B
      exceeds: {of: B, over: A}
    # The five legible rows give these means.
    - name: Mean gain of ordering each batch
      published: Table 3
      metric: apfd
      where: &legible {subject: [printtokens, tcas, totinfo, replace, gzip]}
      by: all
      of: B
      over: A
      gain: 0.0108
      tolerance: 0.005
    - name: Mean gain of weighing
      published: Table 3
      metric: apfd
      where: *legible
      by: all
      of: C
      over: B
      gain: 0.0089
      tolerance: 0.005
    # "Both are erratic on tcas" names no measure, and is left out.
    - name: Rare faults are found later
      <<: &faults {published: Figure 2, metric: position, by: fault}
      of: A
      falls_with: exposing_tests
    - {name: C is steadier than B, published: Figure 2, metric: position, statistic: sd, order: [C, B]}
    - name: A finds the two hardest faults of schedule before B
      <<: *faults
      where: {subject: schedule}
      faults: {rarest: 2}
      order: [A, B]
    - name: B finds the other faults of schedule before A
      <<: *faults
      where: {subject: schedule}
      faults: {except_rarest: 2}
      order: [B, A]
    - name: B finds the hardest fault of totinfo before A
      <<: *faults
      where: {subject: totinfo}
      faults: {rarest: 1}
      order: [B, A]
    - name: A and B are level on the other faults of totinfo
      <<: *faults
      where: {subject: totinfo}
      faults: {except_rarest: 1}
      of: B
      over: A
      gain: 0
      tolerance: 10    # 1% of its tests
    - name: C is slow on the two hardest faults of three programs
      <<: *faults
      by: subject
      where: {subject: [printtokens, schedule, replace]}
      faults: {rarest: 2}
      order: [B, C]
    - {name: A on printtokens, metric: apfd, where: {subject: printtokens}, of: A, value: 0.9516, tolerance: 0.01}
    - {name: B on printtokens, metric: apfd, where: {subject: printtokens}, of: B, value: 0.9501, tolerance: 0.01}
    - {name: C on printtokens, metric: apfd, where: {subject: printtokens}, of: C, value: 0.9742, tolerance: 0.01}
    - {name: A on tcas, metric: apfd, where: {subject: tcas}, of: A, value: 0.9217, tolerance: 0.01}
    - {name: B on tcas, metric: apfd, where: {subject: tcas}, of: B, value: 0.9523, tolerance: 0.01}
    - {name: C on tcas, metric: apfd, where: {subject: tcas}, of: C, value: 0.9523, tolerance: 0.01}
    - {name: A on totinfo, metric: apfd, where: {subject: totinfo}, of: A, value: 0.9502, tolerance: 0.01}
    - {name: B on totinfo, metric: apfd, where: {subject: totinfo}, of: B, value: 0.9532, tolerance: 0.01}
    - {name: C on totinfo, metric: apfd, where: {subject: totinfo}, of: C, value: 0.9566, tolerance: 0.01}
    - {name: A on replace, metric: apfd, where: {subject: replace}, of: A, value: 0.9584, tolerance: 0.01}
    - {name: B on replace, metric: apfd, where: {subject: replace}, of: B, value: 0.9598, tolerance: 0.01}
    - {name: C on replace, metric: apfd, where: {subject: replace}, of: C, value: 0.9596, tolerance: 0.01}
    - {name: A on gzip, metric: apfd, where: {subject: gzip}, of: A, value: 0.9372, tolerance: 0.01}
    - {name: B on gzip, metric: apfd, where: {subject: gzip}, of: B, value: 0.9575, tolerance: 0.01}
    - {name: C on gzip, metric: apfd, where: {subject: gzip}, of: C, value: 0.9748, tolerance: 0.01}
