#pragma once

#include "generation/goals.hpp"
#include "generation/hybrid/solver.hpp"

namespace sbstlab::generation {

/// Leads an execution to a step from some point of its way on, by turning one comparison after
/// another. A loop over an input thus takes the step once more, in a new state.
class Steering {
public:
    Steering(const Targets& targets, Frontier& frontier, Solver& solver, Random& random);

    /// Leaves the comparisons before `from` as they are.
    void steer(const Sample& start, std::size_t from, std::uint32_t step, std::int64_t allowance);

private:
    static constexpr std::uint32_t off_the_way = ~0U;

    /// The comparison from there on that turned away nearest to the step.
    std::optional<std::size_t> find_wrong_turn(std::size_t from) const;
    /// Returns the place of the comparison that it turned.
    std::optional<std::size_t> turn_at(std::size_t place, std::int64_t last);

    const Targets& targets_;
    Frontier& frontier_;
    Solver& solver_;
    Random& random_;
    /// Per step.
    std::vector<std::uint32_t> levels_;
    Sample current_;
};

}  // namespace sbstlab::generation
