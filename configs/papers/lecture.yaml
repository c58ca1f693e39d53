# The prioritization methods of the lecture notes "Regression Testing", on each kind of feature.
# The notes give no measurements, so the claims are only what they lead one to expect.
# docs/papers.md says how to get the suites.
name: lecture
study: prioritization
subjects:
  - cron
  - {path: '${SBSTLAB_DATA}/siemens/printtokens'}
  - {path: '${SBSTLAB_DATA}/siemens/schedule'}
  - {path: '${SBSTLAB_DATA}/siemens/tcas'}
  - {path: '${SBSTLAB_DATA}/siemens/totinfo'}
  - {path: '${SBSTLAB_DATA}/siemens/replace'}
  - {path: '${SBSTLAB_DATA}/fast/gzip'}
  - {path: '${SBSTLAB_DATA}/fast/grep'}
seeds: 100
methods:
  - random
  - {method: total, unit: &units [auto, branch, function]}
  - {method: additional, unit: *units}
  - {method: lexicographic, unit: *units}
  - {method: art, unit: *units, candidates: [0, 10]}
  - {method: genetic, unit: *units}
  - {method: art, label: art-inputs, unit: inputs, distance: [hamming, manhattan, edit]}
  # Only the shipped suite has mutants and a change.
  - {method: additional, label: additional-mutants, unit: mutant, subjects: [cron]}
  - {method: additional, label: additional-changed, scope: changed, subjects: [cron]}
  - optimal
analysis:
  baseline: random
  tables:
    - name: methods
      title: Mean APFD with line coverage
      where: {unit: auto, candidates: 10}
      rows: [subject]
      columns: [label]
      metrics: [apfd]
  claims:
    - name: Additional greedy beats total greedy
      metric: apfd
      order: [additional, total]
    - name: Lexicographic order beats additional greedy
      metric: apfd
      order: [lexicographic, additional]
    - name: Additional greedy beats a random order
      metric: apfd
      order: [additional, random]
    - name: Adaptive random order beats a random order
      metric: apfd
      order: [art, random]
    - name: The genetic algorithm beats a random order
      metric: apfd
      order: [genetic, random]
