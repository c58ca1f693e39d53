kind: function
summary: Finds the run of a key in a sorted array by interpolation
function: find
sources: [interpolation_search.c]
inputs:
  run: output
