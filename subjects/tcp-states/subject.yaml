kind: function
summary: A TCP server's states over a sequence of segments
function: serve
sources: [tcp_states.c]
inputs:
  segments: {length: [0, 8]}
