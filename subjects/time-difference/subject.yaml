kind: function
summary: The time between two clock readings; version 2 adds 24:00:00 and passing midnight
function: time_difference
sources: [v2/time_difference.c]
previous: [v1/time_difference.c]
previous_tests: {method: ga, budget: {generations: 200}}
inputs:
  # One past each valid range at the top.
  start: {hour: [0, 24], minute: [0, 60], second: [0, 60]}
  end: {hour: [0, 24], minute: [0, 60], second: [0, 60]}
  span: output
targets: paths
loop_bound: 2
# Of the four other paths, three need a negative number and one an end before 00:00:00.
feasible: feasible.csv
