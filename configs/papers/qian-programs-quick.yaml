# Qian, Song, Yu, Cheng and Sun, Tables 4, 6 and 8: PG5 to PG11. Their versions, excerpts and target
# paths are not published, so the targets are all branches of other releases.
# qian-programs.yaml has their 50 runs of 200 generations, on all seven programs.
name: qian-programs-quick
study: generation
subjects:
  - gzip
  - sed-part
  - sed
seeds: 10
budget: {generations: 50}
methods:
  - {method: function-influence, label: FI}
  - {method: ga, label: GA+reuse, reuse: mate}    # the control, which the paper lacks
  - {method: negative-selection, label: NS, subjects: &parts [gzip, sed-part]}
  - {method: bacterial-foraging, label: BF, subjects: [sed]}
  - {method: node-probability, label: NP, subjects: [sed]}
analysis:
  baseline: FI
  substitutes: true
  tables:
    - name: tables-3-and-5
      title: The programs (Qian et al., Tables 3 and 5)
      where: {label: FI}
      rows: [subject]
      metrics: [targets, change_rate, old_tests]
    - name: table-4
      title: Against negative selection (Qian et al., Tables 4 and 8)
      where: {subject: *parts}
      rows: [subject, label]
      metrics: [generations, evaluations, coverage]
      test: z
    - name: table-6
      title: Against the rivals on whole programs (Qian et al., Tables 6 and 8)
      where: {subject: sed}
      rows: [subject, label]
      metrics: [generations, coverage]
      test: z
  claims:
    - name: Fewer tests than negative selection
      published: Tables 4 and 8
      metric: evaluations
      where: {subject: *parts}
      order: [FI, NS]
    - name: Fewer generations than negative selection
      published: Table 4, on PG5 to PG7
      metric: generations
      where: {subject: gzip}
      order: [FI, NS]
    - name: Higher coverage than negative selection
      published: Table 4, on PG8 and PG9
      metric: coverage
      where: {subject: sed-part}
      order: [FI, NS]
    - name: Full coverage
      published: Tables 4 and 6, 100%
      metric: coverage
      where: {subject: [gzip, sed]}
      of: FI
      value: 1
      tolerance: 0.005
    - name: More generations than bacterial foraging on sed
      published: Table 6, a saving of -17.0%
      <<: &saving {metric: generations, of: FI, relative: true, tolerance: 0.05, at_cap: true}
      where: {subject: sed}
      over: BF
      gain: -0.17
    - name: Higher coverage than bacterial foraging on sed
      published: Table 6, by 2%
      <<: &coverage {metric: coverage, of: FI, tolerance: 0.01}
      where: {subject: sed}
      over: BF
      gain: 0.02
    - name: Fewer generations than node probability on sed
      published: Table 6, a saving of 38.1%
      <<: *saving
      where: {subject: sed}
      over: NP
      gain: 0.381
    # The paper does not make this claim.
    - {name: Influence adds to reuse, metric: coverage, order: [FI, GA+reuse], at_least: 1}
