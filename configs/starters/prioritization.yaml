# `sbstlab list --study prioritization` shows every method, parameter and shipped subject.
study: prioritization
subjects: [cron]                        # or a folder from `sbstlab measure` or `sbstlab import`
seeds: 30
methods:
  - random
  - total
  - method: additional
    unit: [line, branch]                # a list is a sweep
analysis:
  baseline: random
