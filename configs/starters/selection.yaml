# `sbstlab list --study selection` shows every method, parameter and shipped subject.
study: selection
subjects: [cron]                        # or a folder from `sbstlab measure` or `sbstlab import`
seeds: 30
methods:
  - safe
  - method: random
    share: [0.25, 0.5]                  # a list is a sweep
