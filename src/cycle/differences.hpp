#pragma once

#include "cycle/generate.hpp"

namespace sbstlab::cycle {

/// An input on which the two versions give different results.
struct Difference {
    std::string input;
    /// Such as "result: 2 -> 3"
    std::vector<std::string> changes;
};

/// Per target of that version: whether it lies in a function that the other version lacks or has
/// in another form.
std::vector<bool> changed_targets(const Testbed& bed, Age age);

/// Tries `known` genomes of the current version, what searches of both versions' changed code
/// find, and neighbours of all these. Keeps those that take a way not taken by one before.
std::vector<Difference> find_differences(Testbed& bed, std::span<const Genome> known,
                                         const SearchPlan& plan);

}  // namespace sbstlab::cycle
