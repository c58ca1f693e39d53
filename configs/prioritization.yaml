# Which order finds the faults of the shipped suite soonest?
name: prioritization
study: prioritization
subjects:
  - cron
  - {path: cron, name: cron-50, sample: 50}   # each seed draws its own 50 tests
seeds: 30
cutoff: 0.1                                   # napfd: there is time for a tenth of the tests
methods:
  - random
  - total
  - {method: additional, unit: [line, branch, mutant]}
  - {method: additional, label: additional-changed, scope: changed}
  - lexicographic
  - art
  - {method: art, label: art-inputs, unit: inputs, distance: edit}
  - genetic
  - {method: cluster, variant: [A, B, C]}
  - fast
  - history
  - hybrid
  - optimal
analysis:
  baseline: random
