name: my-optimizer
study: optimization
plugins: [differential_evolution.cpp, levy.cpp]
subjects: [levy, levy-rotated, rastrigin]
seeds: 10
budget: {evaluations: 50000}
methods:
  - abc
  - method: differential-evolution
    crossover_rate: [0.1, 0.9]
