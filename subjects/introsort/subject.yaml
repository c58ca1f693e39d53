kind: function
summary: Quicksort that falls back on heapsort and insertion sort
function: sort
sources: [introsort.c]
inputs:
  items: {length: [0, 24]}
