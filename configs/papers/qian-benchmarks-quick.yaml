# Qian, Song, Yu, Cheng and Sun, Tables 2 and 8 and Figure 4 (the box plots), at their settings on
# four programs of ours that stand in for PG1 to PG4.
# qian-benchmarks.yaml has their 50 runs, and the doubtful readings.
name: qian-benchmarks-quick
study: generation
subjects: [triangle, time-difference, twenty-four, magic-square]
seeds: 15
budget: {generations: 200}
methods:
  - random
  - {method: ga, label: GA}
  - {method: ga, label: GA+reuse, reuse: mate}    # the control, which the paper lacks
  - {method: function-influence, label: FI}
analysis:
  baseline: GA
  substitutes: true
  tables:
    - name: table-1
      title: The programs (Qian et al., Table 1)
      where: {label: FI}
      rows: [subject]
      metrics: [targets, change_rate, old_tests]
    - name: table-2
      title: Generations, test count and coverage (Qian et al., Table 2)
      rows: [subject, label]
      metrics: [generations, evaluations, feasible_coverage]
    - name: table-8
      title: Z tests on the test count (Qian et al., Table 8)
      rows: [subject]
      columns: [label]
      metrics: [evaluations]
      test: z
      baseline: FI
  claims:
    - {name: Fewer generations, published: Table 2, metric: generations, better: FI, than: [GA, random]}
    - name: Fewer tests
      published: Tables 2 and 8
      metric: evaluations
      better: FI
      than: [GA, random]
    - name: Higher coverage
      published: Table 2
      metric: feasible_coverage
      better: FI
      than: [GA, random]
    - name: Full coverage
      published: Table 2, 100%
      metric: feasible_coverage
      of: FI
      value: 1
      tolerance: 0.005
    - name: Coverage gain over random on the magic square
      published: Table 2, about 25%
      <<: &gain {metric: feasible_coverage, where: {subject: magic-square}, of: FI, tolerance: 0.03}
      over: random
      gain: 0.25
    - name: Coverage gain over the GA on the magic square
      published: Table 2, about 8%
      <<: *gain
      over: GA
      gain: 0.08
    # The paper makes neither of these claims. They part its two ideas.
    - {name: Reuse alone saves tests, metric: evaluations, order: [GA+reuse, GA], at_least: 1}
    - {name: Influence adds to reuse, metric: evaluations, order: [FI, GA+reuse], at_least: 1}
