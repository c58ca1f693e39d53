kind: function
summary: Whether four cards make 24; version 2 grades easy hands and refuses four of a kind
function: twenty_four
sources: [v2/twenty_four.c]
previous: [v1/twenty_four.c]
previous_tests: {method: ga, budget: {generations: 200}}
inputs:
  # Cards are 1 to 13.
  a: [0, 15]
  b: [0, 15]
  c: [0, 15]
  d: [0, 15]
targets: paths
loop_bound: 2
feasible: feasible.csv  # from trying every input: sbstlab feasible twenty-four --evaluations 1e10
