kind: function
summary: Parses and classifies an IPv4 network such as 10.0.0.0/8
function: classify_network
sources: [cidr.c]
inputs:
  text: {length: [0, 24]}
