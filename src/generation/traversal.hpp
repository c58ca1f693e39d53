#pragma once

#include "generation/search.hpp"

namespace sbstlab::generation {

/// The nodes of a target, as outcomes, each once: a path's own, or a branch and the nearest of
/// those that lead to it.
std::vector<int> nodes_of(const Targets& targets, std::size_t target);

/// Xia et al.'s traversal degree T: how much of the aimed target an execution passes, where a node
/// weighs the share of infeasible targets that hold it.
class Traversal {
public:
    Traversal(const Version& version, std::vector<std::uint32_t> infeasible);

    /// For the target now aimed at. A target that has been covered is infeasible no more.
    void prepare(Search& search);
    /// From 0 to 1, for one of the genomes last executed.
    double degree(const Search& search, std::size_t execution);

private:
    void count_nodes(std::size_t target, int change);

    const Targets& targets_;
    std::vector<std::uint32_t> infeasible_;
    /// These three are per outcome. Weights are 0 off the aimed target, and sum to 1.
    std::vector<std::int64_t> holders_;
    std::vector<double> weights_;
    std::vector<std::uint64_t> last_passed_;
    std::uint64_t measured_ = 0;
};

}  // namespace sbstlab::generation
