kind: function
summary: Validates JSON text by recursive descent
function: is_json
sources: [json.c]
inputs:
  text: {length: [0, 32]}
