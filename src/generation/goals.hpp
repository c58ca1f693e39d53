#pragma once

#include <bit>
#include <functional>

#include "generation/generator.hpp"

namespace sbstlab::generation {

/// A step (Targets) on the way to a goal, and how many more decisions lie between them.
struct Waypoint {
    std::uint32_t step = 0;
    std::uint32_t level = 0;
};

/// The goal itself at level 0, then the steps that lead to it, nearest first.
std::vector<Waypoint> way_to(const Targets& targets, std::uint32_t goal);

/// An approach level above a branch distance, so that one comparison orders misses. 0 is a hit.
using Miss = std::uint64_t;
inline constexpr Miss farthest_miss = ~Miss{0};

/// Of an execution that reached the waypoint's fork.
inline Miss miss_at(const Waypoint& waypoint, const sbst_visit& visit) {
    const double distance = visit.taken[waypoint.step % 2] > 0 ? 0 : visit.distance;
    return Miss{std::min(waypoint.level, 1023U)} << 54 | std::bit_cast<Miss>(distance) >> 9;
}

/// The approach level plus d / (d + 1).
double miss_as_number(Miss miss);

/// Per step, whether it is on the way to an uncovered target; with `only_feasible`, to one that is
/// known to be feasible.
std::vector<bool> steps_worth_taking(const Search& search, bool only_feasible);

using TestReader = std::function<void(const Word* genome, std::size_t execution)>;

/// Executes the tests that a method starts from, as part of generation 0: those that the search has
/// archived already and, with `reuses`, the previous version's. `read` sees each one's execution.
void execute_known_tests(const Task& task, bool reuses, const TestReader& read);

}  // namespace sbstlab::generation
