# `sbstlab list --study optimization` shows every method, parameter and function.
study: optimization
subjects:
  - sphere-shifted
  - {path: rastrigin-rotated, dimensions: 10}
seeds: 30
budget: {evaluations: 50000}
methods:
  - ga
  - iag-abc
  - method: abc
    limit: [100, 1500]                  # a list is a sweep
analysis:
  baseline: ga
