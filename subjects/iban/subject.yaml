kind: function
summary: Validates a bank account number by country, length and checksum
function: check_iban
sources: [iban.c]
inputs:
  text: {length: [0, 32]}
