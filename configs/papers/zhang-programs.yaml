# Zhang, Zhang, Xu, Wu and Bao, Table 4 and Figure 2 (boxes-cpu-seconds): path coverage on five
# programs, which the text does not name. This form sweeps each doubtful reading.
name: zhang-programs
study: generation
subjects: [triangle, time-difference, twenty-four, magic-square, ./next-date-paths]
seeds: 50
budget: {evaluations: 50000}    # the same for all: a cycle of bees costs two generations of a GA
timing: exclusive
methods:
  - method: real-ga
    label: GA
    crossover_rate: 0.9
    mutation_rate: 0.2
    <<: &readings
      mutation_per: [individual, gene]
      approach: [count, suffix]
      normalise: [none, ratio]
  - {method: iaga, label: IAGA, <<: *readings}
  - method: iag-abc
    label: IAG-ABC
    <<: *readings
    rates: [piecewise, swapped, linear]
    move: [about-best, about-self, towards-best]
    step: [euclidean, coordinate]
  - {method: abc, label: ABC, approach: [count, suffix], normalise: [none, ratio]}
analysis:
  baseline: {label: GA, mutation_per: individual, approach: count, normalise: none}
  # Tables and figures show the default readings; the claims try the others too.
  where:
    mutation_per: individual
    approach: count
    normalise: none
    rates: piecewise
    move: about-best
    step: euclidean
  substitutes: true
  metrics: [generations, feasible_coverage, cpu_seconds, evaluations]
  tables:
    - name: table-4
      title: Iterations, path coverage and time (Zhang et al., Table 4)
      rows: [subject, label]
  claims:
    - name: Fewer iterations
      expect: contradicted
      published: Table 4
      metric: generations
      better: IAG-ABC
      than: [GA, IAGA]
    - name: Higher path coverage
      expect: inconclusive
      published: Table 4
      metric: feasible_coverage
      better: IAG-ABC
      than: [GA, IAGA]
    - name: Less time
      expect: contradicted
      published: Figure 2
      metric: cpu_seconds
      better: IAG-ABC
      than: [GA, IAGA]
    # The paper makes neither of these claims.
    - name: Fewer evaluations
      expect: contradicted
      metric: evaluations
      better: IAG-ABC
      than: [GA, IAGA]
    - name: Higher path coverage than the standard bee colony
      expect: inconclusive
      metric: feasible_coverage
      better: IAG-ABC
      than: ABC
