kind: program
summary: A small program with a Makefile, which sums a column of a table by key
folder: v2
previous: v1
executable: tally
tests: tests.txt
faults:
  loses-the-sign:
    edits: {file: fields.c, find: "negative ? -value : value", replace: value}
  sorts-upwards:
    edits: {file: totals.c, find: "a->sum < b->sum", replace: "a->sum > b->sum"}
  one-row-too-many:
    edits: {file: main.c, find: "i < options->top", replace: "i <= options->top"}
step_limit: 100_000
inputs:
  arguments:
    - options: [-H, -s, -m]
    - optional: [-d, {string: 1, alphabet: ",;:"}]
    - optional: [-c, {number: [0, 4]}]
    - optional: [-n, {number: [0, 3]}]
    - optional: [-o, out.txt]
    - optional: {one_of: [table.csv, missing.csv, -x]}
  stdin:
    tokens: [pears, plums, figs, "1", "20", "-", ",", ;, '"', " ", "#", "\n"]
    length: [0, 32]
  files:
    table.csv: {optional: {string: [0, 32]}}
