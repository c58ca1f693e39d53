# The APFD table of Miranda, Cruciani, Verdecchia and Bertolino 2018, for the methods that sbstlab
# shares with it. docs/papers.md says how to get the suites.
name: fast
study: prioritization
subjects:
  - &flex '${SBSTLAB_DATA}/fast/flex'
  - &grep '${SBSTLAB_DATA}/fast/grep'
  - &gzip '${SBSTLAB_DATA}/fast/gzip'
  - &make '${SBSTLAB_DATA}/fast/make'
  - &chart '${SBSTLAB_DATA}/fast/chart'
  - &lang '${SBSTLAB_DATA}/fast/lang'
  - &time '${SBSTLAB_DATA}/fast/time'
seeds: 50
methods:
  - random
  - {label: GT, method: total, unit: function}
  - {label: GA, method: additional, ties: total, reset: full, unit: function}
  - {label: FAST-pw, method: fast, variant: pw, ties: first, unit: function}
  - {label: FAST-one, method: fast, variant: one, unit: function}
  - {label: FAST-log, method: fast, variant: log, unit: function}
  - {label: FAST-sqrt, method: fast, variant: sqrt, unit: function}
  - {label: FAST-all, method: fast, variant: all, unit: function}
  - {label: GT, method: total, unit: branch, subjects: &branches [*flex, *grep, *gzip, *chart, *lang, *time]}
  - {label: GA, method: additional, ties: total, reset: full, unit: branch, subjects: *branches}
  - {label: FAST-pw, method: fast, variant: pw, ties: first, unit: branch, subjects: *branches}
  - {label: FAST-one, method: fast, variant: one, unit: branch, subjects: *branches}
  - {label: FAST-log, method: fast, variant: log, unit: branch, subjects: *branches}
  - {label: FAST-sqrt, method: fast, variant: sqrt, unit: branch, subjects: *branches}
  - {label: FAST-all, method: fast, variant: all, unit: branch, subjects: *branches}
  - {label: GT, method: total, unit: line, subjects: &lines [*grep, *gzip, *chart, *lang, *time]}
  - {label: GA, method: additional, ties: total, reset: full, unit: line, subjects: *lines}
  - {label: FAST-pw, method: fast, variant: pw, ties: first, unit: line, subjects: *lines}
  - {label: FAST-one, method: fast, variant: one, unit: line, subjects: *lines}
  - {label: FAST-log, method: fast, variant: log, unit: line, subjects: *lines}
  - {label: FAST-sqrt, method: fast, variant: sqrt, unit: line, subjects: *lines}
  - {label: FAST-all, method: fast, variant: all, unit: line, subjects: *lines}
  - {label: FAST-pw, method: fast, variant: pw, ties: first, unit: inputs, subjects: &inputs [*flex, *grep, *gzip, *make]}
  - {label: FAST-one, method: fast, variant: one, unit: inputs, subjects: *inputs}
  - {label: FAST-log, method: fast, variant: log, unit: inputs, subjects: *inputs}
  - {label: FAST-sqrt, method: fast, variant: sqrt, unit: inputs, subjects: *inputs}
  - {label: FAST-all, method: fast, variant: all, unit: inputs, subjects: *inputs}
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
