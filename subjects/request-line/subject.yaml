kind: function
summary: Parses the first line of an HTTP request and picks a status
function: route
sources: [request_line.c]
inputs:
  line: {length: [0, 40]}
