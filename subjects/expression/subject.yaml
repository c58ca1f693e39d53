kind: function
summary: Evaluates integer arithmetic with brackets and functions
function: evaluate
sources: [expression.c]
inputs:
  text: {length: [0, 24]}
  result: output
