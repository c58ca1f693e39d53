kind: function
summary: Solves Kepler's equation for any conic orbit, in single precision
function: anomaly
sources: [kepler.c]
inputs:
  result: output
