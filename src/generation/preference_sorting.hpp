#pragma once

#include <span>
#include <vector>

#include "generation/goals.hpp"

namespace sbstlab::generation {

/// How tests of one front are told apart.
enum class Diversity {
    /// By the most goals on which another test of the front beats it (Köppen and Yoshida).
    subvector,
    /// By the room between its neighbours on each goal, as in NSGA-II.
    crowding,
};

/// A row for each test, with its miss of each goal.
struct MissTable {
    std::size_t goals = 0;
    std::vector<Miss> misses;
    /// Per test. Of two equally close tests, the shorter is preferred.
    std::vector<std::size_t> sizes;

    const Miss* row(std::size_t test) const { return misses.data() + test * goals; }
};

struct RankedTest {
    std::uint32_t test = 0;
    std::uint32_t front = 0;
    /// Lower is better, as with the front.
    double crowding = 0;

    bool is_better_than(const RankedTest& other) const {
        return std::pair(front, crowding) < std::pair(other.front, other.crowding);
    }
};

/// The best `count` tests, best first. Front 0 holds the closest test to each goal, and the others
/// are sorted by Pareto dominance. Ties go to the earlier test.
std::vector<RankedTest> sort_by_preference(const MissTable& table, std::size_t count,
                                           Diversity diversity);

}  // namespace sbstlab::generation
