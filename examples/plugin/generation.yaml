name: my-generator
study: generation
plugins: [hill_climbing.cpp]
subjects: [triangle, time-difference]
seeds: 20
budget: {evaluations: 20000}
methods:
  - ga
  - method: hill-climbing
    neighbours: [10, 50]
