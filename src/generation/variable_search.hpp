#pragma once

#include <cstdint>
#include <functional>

namespace sbstlab::generation {

/// All three first find a direction, and double their steps in it while that pays.
enum class LocalSearch {
    /// Then it starts again from the best point.
    pattern,
    /// Then it halves the stretch that must hold the optimum.
    geometric,
    /// Then it narrows that stretch by Fibonacci search.
    lattice,
};

/// A cost to lower over the values from 0 to `last`.
struct Line {
    std::uint64_t last = 0;
    /// Where a step changes nothing, try one 256 times as long.
    bool scales_steps = false;
    std::function<std::uint64_t(std::uint64_t)> cost;
};

struct LinePoint {
    std::uint64_t value = 0;
    std::uint64_t cost = 0;
};

/// The best point that it evaluates, or `start`.
LinePoint search_line(LocalSearch kind, const Line& line, LinePoint start);

}  // namespace sbstlab::generation
