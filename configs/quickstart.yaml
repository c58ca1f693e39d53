# Qian et al.'s benchmark experiment (their Tables 2, 7 and 8), on four programs of ours that stand
# in for theirs. weights.yaml has the paper's 50 seeds and a finer simplex.
name: quickstart
study: generation
subjects: [triangle, time-difference, twenty-four, magic-square]
seeds: 10
budget: {generations: 200}
methods:
  - random
  - ga
  - method: ga                  # the control: the same reuse, with the traditional fitness
    label: ga+reuse
    reuse: mate
  - method: function-influence
    label: FI
    weights: {fc: 0.30, fmr: 0.35, ftr: 0.35}
  - method: function-influence
    label: FI-weights
    weights: {simplex: 0.1}
    subjects: [triangle, time-difference, magic-square]
  - method: function-influence
    label: FI-weights
    weights: {simplex: 0.5}     # coarser, because an execution of this one takes 200 times as long
    subjects: [twenty-four]
analysis:
  baseline: ga
