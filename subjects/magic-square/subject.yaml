kind: function
summary: Checks a 3 by 3 magic square; version 2 adds the diagonals
function: check_square
sources: [v2/magic_square.c]
previous: [v1/magic_square.c]
previous_tests: {method: ga, budget: {generations: 200}}
inputs:
  cells: {length: 9, range: [1, 9]}
targets: paths
loop_bound: 2
feasible: feasible.csv  # from trying every input: sbstlab feasible magic-square --evaluations 1e10
