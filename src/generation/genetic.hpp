#pragma once

#include <functional>

#include "generation/closeness.hpp"
#include "generation/reuse.hpp"
#include "search/evolution.hpp"

namespace sbstlab::generation {

inline constexpr std::int64_t usual_patience = 20;

inline void declare_patience(Declaration& d, std::int64_t& patience) {
    d.integer("patience", patience, 1, 1e9,
              "Generations without a fitter individual before the next target gets its turn");
}

/// What the genetic methods share, so that they differ only in fitness and in reuse.
struct GeneticOptions {
    EvolutionOptions evolution;
    VariationOptions variation;
    std::int64_t patience = usual_patience;
    ReuseOptions reuse;

    void declare(Declaration& d) {
        evolution.declare(d);
        variation.declare(d);
        declare_patience(d, patience);
        reuse.declare(d);
    }
};

/// Scores the genomes that the search executed last.
using Fitness = std::function<void(const Search&, std::span<double>)>;

/// The traditional GA's options, which its variants have too.
struct TraditionalOptions {
    GeneticOptions genetic;
    ApproachOptions approach;

    void declare(Declaration& d) {
        genetic.declare(d);
        approach.declare(d);
    }
};

/// Approach level and branch distance.
Fitness traditional_fitness(const ApproachOptions& options);

/// Where a variant of the GA steps in. Both are optional.
struct GeneticHooks {
    /// Called when the search has turned to another target.
    std::function<void()> aimed;
    /// Takes the place of executing and scoring a generation, whose elite comes first. It may
    /// change the genomes. False when the search is over.
    std::function<bool(std::span<Word> population, std::span<double> fitness)> assess;
};

/// Replays old tests if the options say so, then evolves one population towards one uncovered
/// target at a time. Whatever else it covers on the way is kept.
void evolve(const Task& task, const GeneticOptions& options, const Fitness& fitness,
            const GeneticHooks& hooks = {});

}  // namespace sbstlab::generation
