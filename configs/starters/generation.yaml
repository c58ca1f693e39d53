# `sbstlab list --study generation` shows every method, parameter and shipped subject.
study: generation
subjects: [triangle, time-difference]   # or ./FOLDER, once `sbstlab init FOLDER/FILE.c` has run
seeds: 30
budget: {evaluations: 20000}
methods:
  - random
  - hybrid
  - method: ga
    mutation_rate: [0.05, 0.15]         # a list is a sweep
analysis:
  baseline: random
