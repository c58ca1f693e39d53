name: stored
study: generation
subjects: [triangle]
seeds: 3
budget: {generations: 5}
methods: [random, {method: ga, mutation_rate: [0.1, 0.2]}]
