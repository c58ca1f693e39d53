#pragma once

#include "regression/graph.hpp"

namespace sbstlab::suites {

/// The readings of Pan et al.'s Pb(i, j), the chance that a fault in j reaches i, and of TIC.
struct Propagation {
    enum class Paths { simple, walks, best };
    enum class Direction { incoming, outgoing };

    Paths paths = Paths::simple;
    Direction tic = Direction::incoming;
    bool clamp = false;
    std::int64_t max_length = 6;
    std::int64_t steps = 200'000'000;

    void declare(Declaration& d);
};

struct Importance {
    /// By node.
    std::vector<double> tic;
    /// Paths were pruned, so that each value is a lower bound.
    bool approximate = false;
};

Importance importance_of(const Graph& graph, const Propagation& reading, const Limits& limits);

/// Pb(from, j) for each node j. `reading.tic` does not apply.
std::vector<double> propagation_from(const Graph& graph, std::uint32_t from,
                                     const Propagation& reading);

}  // namespace sbstlab::suites
