#pragma once

#include "generation/genetic.hpp"
#include "generation/target_landscape.hpp"

namespace sbstlab::generation {

/// Readings of Zhang et al.'s F = AL + BD (Equations 9 and 10).
struct PathCostOptions {
    enum class Approach { count, suffix };
    enum class Distances { all, first };
    enum class Normalise { none, ratio };

    Approach approach = Approach::count;
    Distances distances = Distances::all;
    Normalise normalise = Normalise::none;
    /// Half of it is above any difference of 32-bit numbers.
    double penalty = 1e10;

    void declare(Declaration& d) {
        d.choice("approach", approach, {"count", "suffix"},
                 "AL is how far the count of nodes visited is from the path's, or the number of "
                 "its nodes not reached in order");
        d.choice("distances", distances, {"all", "first"},
                 "BD measures all of the path's predicates that were reached, or only up to the "
                 "first that failed");
        d.choice("normalise", normalise, {"none", "ratio"},
                 "A branch distance d counts as it is, or as d/(d+1)");
        d.real("penalty", penalty, 1, 1e290,
               "The distance of a predicate not reached; one that is reached counts less");
    }
};

/// For a target that is a branch, the path is the way to it from an execution's closest miss.
TargetCost path_cost(const PathCostOptions& options);

/// An algorithm of src/search, set to cover paths.
template <class Algorithm>
struct OnPaths {
    Algorithm algorithm;
    PathCostOptions cost;
    std::int64_t patience = usual_patience;

    void declare(Declaration& d) {
        algorithm.declare(d);
        cost.declare(d);
        declare_patience(d, patience);
    }
};

template <auto Minimise, class Options>
void cover_paths(const Task& task, const Options& options) {
    minimise_for_each_target(
        task.search, options.patience, path_cost(options.cost),
        [&](Landscape& landscape) { Minimise(landscape, options.algorithm, task.random); });
}

}  // namespace sbstlab::generation
