# Qian, Song, Yu, Cheng and Sun, Tables 4, 6 and 8: PG5 to PG11. Their versions, excerpts and target
# paths are not published, so the targets are all branches of other releases.
# SBSTLAB_SIR names a folder with replace and space; docs/papers.md says where they are from.
name: qian-programs
study: generation
subjects:
  - {path: '${SBSTLAB_SIR}/replace'}
  - {path: '${SBSTLAB_SIR}/space'}
  - gzip
  - sed-part
  - flex-part
  - sed
  - flex
seeds: 50
budget: {generations: 200}
methods:
  - {method: function-influence, label: FI}
  - {method: ga, label: GA+reuse, reuse: mate}    # the control, which the paper lacks
  - {method: negative-selection, label: NS, subjects: &parts [replace, space, gzip, sed-part, flex-part]}
  - {method: bacterial-foraging, label: BF, subjects: [sed, flex]}
  - {method: node-probability, label: NP, subjects: [sed, flex]}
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
      where: {subject: [sed, flex]}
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
      where: {subject: [replace, space, gzip]}
      order: [FI, NS]
    - name: Higher coverage than negative selection
      published: Table 4, on PG8 and PG9
      metric: coverage
      where: {subject: [sed-part, flex-part]}
      order: [FI, NS]
    - name: Full coverage
      published: Tables 4 and 6, 100%
      metric: coverage
      where: {subject: [replace, space, gzip, sed, flex]}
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
    - name: More generations than bacterial foraging on flex
      published: Table 6, a saving of -54.5%
      <<: *saving
      where: {subject: flex}
      over: BF
      gain: -0.545
    - name: Higher coverage than bacterial foraging on flex
      published: Table 6, by 17%
      <<: *coverage
      where: {subject: flex}
      over: BF
      gain: 0.17
    - name: Fewer generations than node probability on flex
      published: Table 6, a saving of 55.4%
      <<: *saving
      where: {subject: flex}
      over: NP
      gain: 0.554
    # The paper does not make this claim.
    - {name: Influence adds to reuse, metric: coverage, order: [FI, GA+reuse], at_least: 1}
