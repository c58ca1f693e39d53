# Qian, Song, Yu, Cheng and Sun, Table 7: the tuned weights of function influence on whole programs.
# No run covers every target, so weights are judged by coverage.
name: qian-program-weights
study: generation
subjects: [gzip, sed-part, flex-part, sed, flex, gnugo]
seeds: 50
budget: {generations: 200}
methods:
  - {method: function-influence, label: FI}
  - method: function-influence                    # the published ranges, and 0.02 to each side
    label: near
    weights: {simplex: 0.01, fc: [0.2, 0.32], fmr: [0.28, 0.41], ftr: [0.3, 0.46]}
  - {method: function-influence, label: anywhere, weights: {simplex: 0.1}}
  - {method: function-influence, label: mostly FTR, weights: {fc: 0.2, fmr: 0.2, ftr: 0.6}}
  - {method: function-influence, label: mostly FMR, weights: {fc: 0.2, fmr: 0.6, ftr: 0.2}}
  - {method: function-influence, label: mostly FC, weights: {fc: 0.6, fmr: 0.2, ftr: 0.2}}
analysis:
  baseline: FI
  substitutes: true
  metrics: [coverage]
  claims:
    - name: The best weights
      published: Table 7
      metric: coverage
      of: near
      best: {weights: {fc: [0.22, 0.3], fmr: [0.3, 0.39], ftr: [0.32, 0.44]}}
    - name: FTR counts most, and FC least
      published: Table 7
      metric: coverage
      order: [mostly FTR, mostly FMR, mostly FC]
