# Qian et al.'s benchmark experiment (their Tables 2, 7 and 8) at the paper's settings, on four
# programs of ours that stand in for theirs.
name: weights
study: generation
subjects: [triangle, time-difference, twenty-four, magic-square]
seeds: 50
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
analysis:
  baseline: ga
