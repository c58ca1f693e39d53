kind: function
summary: A vending machine's takings after a sequence of coins and keys
function: operate
sources: [vending_machine.c]
inputs:
  events: {length: [0, 32]}
