#include "generation/traversal.hpp"

namespace sbstlab::generation {
namespace {

/// In a whole program, thousands of outcomes lead to a branch by some way.
constexpr std::size_t most_nodes_of_a_branch = 32;

}  // namespace

std::vector<int> nodes_of(const Targets& targets, std::size_t target) {
    if (targets.are_paths()) {
        std::vector<int> nodes = targets.paths().paths[target].outcomes;
        std::ranges::sort(nodes);
        nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
        return nodes;
    }
    std::vector nodes{static_cast<int>(targets.slot(target))};
    for (std::size_t done = 0; done < nodes.size(); ++done) {
        for (const std::uint32_t outcome : targets.steps_to(nodes[done] / 2)) {
            if (nodes.size() == most_nodes_of_a_branch) return nodes;
            if (std::ranges::count(nodes, outcome) == 0) nodes.push_back(static_cast<int>(outcome));
        }
    }
    return nodes;
}

Traversal::Traversal(const Version& version, std::vector<std::uint32_t> infeasible)
    : targets_(version.targets()),
      infeasible_(std::move(infeasible)),
      holders_(2 * version.description().conditions.size()),
      weights_(holders_.size()),
      last_passed_(holders_.size()) {
    for (const std::uint32_t target : infeasible_) count_nodes(target, 1);
}

void Traversal::count_nodes(std::size_t target, int change) {
    for (const int node : nodes_of(targets_, target)) holders_[node] += change;
}

void Traversal::prepare(Search& search) {
    std::erase_if(infeasible_, [&](std::uint32_t target) {
        if (search.is_covered(target)) count_nodes(target, -1);
        return search.is_covered(target);
    });
    const std::vector<int> nodes = search.aimed_target() == no_target
                                       ? std::vector<int>()
                                       : nodes_of(targets_, search.aimed_target());
    double total = 0;
    for (const int node : nodes) total += static_cast<double>(holders_[node]);
    std::ranges::fill(weights_, 0);
    std::vector<int> conditions;
    for (const int node : nodes) {
        // If no infeasible target shares a node with this one, they all weigh the same.
        weights_[node] = total > 0 ? static_cast<double>(holders_[node]) / total
                                   : 1 / static_cast<double>(nodes.size());
        if (weights_[node] > 0) conditions.push_back(node / 2);
    }
    search.survey(conditions);
}

double Traversal::degree(const Search& search, std::size_t execution) {
    ++measured_;
    double degree = 0;
    for (const sbst_visit& visit : search.surveyed(execution).visits()) {
        const int condition = targets_.condition_of(visit.fork);
        for (int side = 0; side < 2; ++side) {
            std::uint64_t& last = last_passed_[2 * condition + side];
            const bool is_new = (visit.taken[side] > 0) & (last != measured_);
            degree += weights_[2 * condition + side] * static_cast<double>(is_new);
            last += (measured_ - last) * static_cast<std::uint64_t>(is_new);
        }
    }
    return degree;
}

}  // namespace sbstlab::generation
