kind: function
summary: The real roots of a polynomial of degree up to three
function: solve_cubic
sources: [cubic.c]
inputs:
  roots: output
