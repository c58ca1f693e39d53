# `sbstlab list --study reduction` shows every method, parameter and shipped subject.
study: reduction
subjects: [cron]                        # or a folder from `sbstlab measure` or `sbstlab import`
seeds: 30
methods: [random, greedy, hgs]
analysis:
  baseline: random
