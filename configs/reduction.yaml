# How small can a suite get with its coverage kept, and how many faults does that lose?
name: reduction
study: reduction
subjects:
  - {path: cron, name: cron-lines, unit: line}
  - {path: cron, name: cron-branches, unit: branch}
seeds: 30
methods: [random, greedy, hgs, exact]
analysis:
  baseline: greedy
