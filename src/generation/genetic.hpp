#pragma once

#include <functional>

#include "generation/reuse.hpp"
#include "search/evolution.hpp"

namespace sbstlab::generation {

/// What the genetic methods share, so that they differ only in fitness and in reuse.
struct GeneticOptions {
    EvolutionOptions evolution;
    VariationOptions variation;
    std::int64_t patience = 20;
    ReuseOptions reuse;

    void declare(Declaration& d) {
        evolution.declare(d);
        variation.declare(d);
        d.integer("patience", patience, 1, 1e9,
                  "Generations without a fitter individual before the next target gets its turn");
        reuse.declare(d);
    }
};

/// Scores the genomes that the search executed last.
using Fitness = std::function<void(const Search&, std::span<double>)>;

/// Replays old tests if the options say so, then evolves one population towards one uncovered
/// target at a time. Whatever else it covers on the way is kept.
void evolve(const Task& task, const GeneticOptions& options, const Fitness& fitness);

}  // namespace sbstlab::generation
