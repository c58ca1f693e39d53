# How many tests does subjects/cron/change.diff need, and what does guessing lose?
name: selection
study: selection
subjects: [cron]
seeds: 30
methods:
  - {method: safe, unit: [line, function]}
  - {method: random, share: [0.25, 0.5, 0.75]}
