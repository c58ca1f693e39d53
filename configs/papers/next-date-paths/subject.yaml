kind: function
summary: The shipped next-date, with paths as its targets
function: next_date
sources: [../../../subjects/next-date/next_date.c]
inputs:
  today: {year: [-5000, 11000], month: [0, 15], day: [0, 63]}
  next: output
targets: paths
feasible: feasible.csv  # from trying every input: sbstlab feasible . --evaluations 1e8
