kind: function
summary: Checks a binary frame with a signature, a checksum and tagged fields
function: read_packet
sources: [packet.c]
inputs:
  bytes: {length: [0, 32]}
  reading: output
