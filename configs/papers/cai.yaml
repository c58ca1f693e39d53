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
  substitutes: [gzip]
  tables:
    - name: table-3
      title: Mean APFD (Cai et al., Table 3)
      where: {algorithm: average, distance: euclidean, k: 10, saturation: reset, batch_state: fresh, weight: [inverse, uniform]}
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
    - name: C beats B on totinfo and gzip
      published: Figure 2
      metric: apfd
      where: {subject: [totinfo, gzip]}
      order: [C, B]
    - name: A and B are level on printtokens and replace
      published: Figure 2
      metric: apfd
      where: {subject: [printtokens, replace]}
      of: B
      over: A
      gain: 0
      tolerance: 0.005
    # The paper says that the second gain is the larger. Its five legible rows give these means.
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
    # The last fault found stands for the hardest.
    - name: A finds the hardest faults of schedule before B
      published: Figure 2
      metric: last_fault
      where: {subject: schedule}
      order: [A, B]
    - name: B finds the hardest fault of totinfo before A
      published: Figure 2
      metric: last_fault
      where: {subject: totinfo}
      order: [B, A]
    - name: C is slow on the hardest faults of three programs
      published: Figure 2
      metric: last_fault
      where: {subject: [printtokens, schedule, replace]}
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
