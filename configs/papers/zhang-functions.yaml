# Zhang, Zhang, Xu, Wu and Bao, Table 3: IAG-ABC against the plain GA and IAGA on five functions in
# 30 dimensions. This form sweeps each doubtful reading.
name: zhang-functions
study: optimization
subjects:
  # The paper's list is lost. It had two unimodal functions, two multimodal, and a hard unimodal one.
  - {path: sphere, group: table-3}
  - {path: schwefel-2-22, group: table-3}
  - {path: rastrigin, group: table-3}
  - {path: griewank, group: table-3}
  - {path: rosenbrock, group: table-3}
  - {path: ackley, group: other}
  - {path: sphere-shifted, group: shifted}
  - {path: schwefel-2-22-shifted, group: shifted}
  - {path: rastrigin-shifted, group: shifted}
  - {path: griewank-shifted, group: shifted}
  - {path: rosenbrock-shifted, group: shifted}
  - {path: sphere-rotated, group: rotated}
  - {path: schwefel-2-22-rotated, group: rotated}
  - {path: rastrigin-rotated, group: rotated}
  - {path: griewank-rotated, group: rotated}
  - {path: rosenbrock-rotated, group: rotated}
seeds: 50
budget: {evaluations: 100000}   # about 100 generations and 900 cycles of IAG-ABC
precision: 0.001
timing: exclusive
methods:
  - method: ga
    label: GA
    crossover_rate: 0.9
    mutation_rate: 0.2
    <<: &readings
      mutation_per: [individual, gene]
      transform: [reciprocal, window, rank]
  - {method: iaga, label: IAGA, <<: *readings}
  - method: iag-abc
    label: IAG-ABC
    <<: *readings
    rates: [piecewise, swapped, linear]
    move: [about-best, about-self, towards-best]
    step: [euclidean, coordinate]
  - {method: abc, label: ABC}
analysis:
  baseline: {label: GA, mutation_per: individual, transform: reciprocal}
  # Tables and figures show the default readings; the claims try the others too.
  where:
    mutation_per: individual
    transform: reciprocal
    rates: piecewise
    move: about-best
    step: euclidean
  substitutes: true
  tables:
    - name: table-3
      title: Mean and variance of the best value (Zhang et al., Table 3)
      rows: [subject, label]
      metrics: [best]
      statistics: [mean, variance]
    - name: table-3-time
      title: Time and evaluations to the precision (Zhang et al., Table 3)
      rows: [subject, label]
      metrics: [seconds_to_precision, evaluations_to_precision, solved]
  claims:
    - name: A better mean optimum
      expect: contradicted
      published: Table 3
      metric: best
      where: {group: table-3}
      better: IAG-ABC
      than: [GA, IAGA]
    - name: A smaller variance
      expect: contradicted
      published: Table 3
      metric: best
      spread: true
      where: {group: table-3}
      better: IAG-ABC
      than: [GA, IAGA]
    - name: Less time to the precision
      expect: inconclusive
      published: Table 3
      metric: seconds_to_precision
      where: {group: table-3}
      better: IAG-ABC
      than: [GA, IAGA]
    # The paper makes none of the following claims. They ask where its gain comes from.
    - name: A better mean optimum away from the centre
      metric: best
      where: {group: shifted}
      better: IAG-ABC
      than: [GA, IAGA]
    - name: A better mean optimum than the standard bee colony
      expect: contradicted
      metric: best
      where: {group: table-3}
      better: IAG-ABC
      than: ABC
