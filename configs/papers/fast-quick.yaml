# The APFD table of Miranda, Cruciani, Verdecchia and Bertolino 2018, for the methods that sbstlab
# shares with it. docs/papers.md says how to get the suites.
# fast.yaml has the paper's 50 runs, and every kind of unit.
name: fast-quick
study: prioritization
subjects:
  - &flex '${SBSTLAB_DATA}/fast/flex'
  - &grep '${SBSTLAB_DATA}/fast/grep'
  - &gzip '${SBSTLAB_DATA}/fast/gzip'
  - &make '${SBSTLAB_DATA}/fast/make'
  - &chart '${SBSTLAB_DATA}/fast/chart'
  - &lang '${SBSTLAB_DATA}/fast/lang'
  - &time '${SBSTLAB_DATA}/fast/time'
seeds: 10
methods:
  - random
  - {label: GT, method: total, unit: function}
  - {label: GA, method: additional, ties: total, reset: full, unit: function}
  - {label: FAST-pw, method: fast, variant: pw, ties: first, unit: function}
  - {label: FAST-one, method: fast, variant: one, unit: function}
  - {label: FAST-log, method: fast, variant: log, unit: function}
  - {label: FAST-sqrt, method: fast, variant: sqrt, unit: function}
  - {label: FAST-all, method: fast, variant: all, unit: function}
  # The paper's tool gives a tie in FAST-pw to the first test of the file. This does not.
  - {label: FAST-pw-shuffled, method: fast, variant: pw, unit: function}
analysis:
  baseline: random
  tables:
    - name: apfd
      title: Median and deviation of APFD
      rows: [subject, unit, label]
      metrics: [apfd]
      statistics: [median, sd, mean]
