# Qian, Song, Yu, Cheng and Sun, Tables 5, 6 and 8: PG12. An execution of GNU Go takes over a hundred
# times as long as one of sed, so it has a spec of its own.
name: qian-go
study: generation
subjects: [gnugo]
seeds: 50
budget: {generations: 200}
methods:
  - {method: function-influence, label: FI}
  - {method: ga, label: GA+reuse, reuse: mate}    # the control, which the paper lacks
  - {method: surrogate, label: NN}
analysis:
  baseline: FI
  substitutes: true
  tables:
    - name: table-6
      title: Against the neural surrogate (Qian et al., Tables 5, 6 and 8)
      rows: [label]
      metrics: [targets, change_rate, generations, coverage]
      test: z
  claims:
    - name: Fewer generations than the surrogate
      published: Table 6, a saving of 44.7%
      metric: generations
      of: FI
      over: NN
      gain: 0.447
      relative: true
      tolerance: 0.05
      at_cap: true
    - name: Higher coverage than the surrogate
      published: Table 6, by 15%
      metric: coverage
      of: FI
      over: NN
      gain: 0.15
      tolerance: 0.01
    - {name: Full coverage, published: Table 6, metric: coverage, of: FI, value: 1, tolerance: 0.005}
    # The paper does not make this claim.
    - {name: Influence adds to reuse, metric: coverage, order: [FI, GA+reuse]}
