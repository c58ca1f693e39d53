kind: function
summary: Classifies a triangle by its sides; version 2 adds the largest angle
function: classify
sources: [v2/triangle.c]
previous: [v1/triangle.c]
previous_tests: {method: ga, budget: {generations: 200}}
inputs:
  a: [0, 1023]
  b: [0, 1023]
  c: [0, 1023]
targets: paths
loop_bound: 2
feasible: feasible.csv  # from trying every input: sbstlab feasible triangle --evaluations 1e10
