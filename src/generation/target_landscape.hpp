#pragma once

#include "generation/generator.hpp"
#include "search/landscape.hpp"

namespace sbstlab::generation {

/// What a method minimises to reach a target.
struct TargetCost {
    /// Of the genomes that the search executed last.
    std::function<void(const Search&, std::span<double>)> measure;
    /// Optional. Called when the search has turned to a target.
    std::function<void(Search&)> prepare;
};

/// Runs `minimise` anew for one uncovered target after another, until it covers that target or has
/// had `patience` generations without a lower cost. Whatever else it covers on the way is kept.
/// A point has a real coordinate for each gene, which is rounded for the subject.
void minimise_for_each_target(Search& search, std::int64_t patience, const TargetCost& cost,
                              const std::function<void(Landscape&)>& minimise);

}  // namespace sbstlab::generation
