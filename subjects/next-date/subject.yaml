kind: function
summary: The day after a date, across the Gregorian reform
function: next_date
sources: [next_date.c]
inputs:
  next: output
