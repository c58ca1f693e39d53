#pragma once

#include <cstdint>
#include <vector>

#include "core/error.hpp"
#include "instrument/description.hpp"

namespace sbstlab {

/// The outcomes of one call of a function, in order. Each time a loop is entered, its first
/// `loop_bound` rounds count in full; of later rounds only the outcome that leaves it counts.
struct Path {
    int function = 0;
    std::vector<int> outcomes;
    /// The cell of the table for each outcome.
    std::vector<std::uint32_t> cells;
    /// For each outcome, twice its fork, plus 1 if it is true.
    std::vector<std::uint32_t> steps;
};

/// Every path that the control flow allows, feasible or not, and the table (probe/batch.h) by which
/// a running subject tells them apart. Rows that end no path name the number of paths instead.
struct PathSet {
    std::vector<Path> paths;
    std::vector<std::uint32_t> table;
    std::vector<std::uint32_t> strides;
    std::vector<std::uint32_t> starts;
    /// The condition of each fork.
    std::vector<int> forks;
};

/// Throws an InputError at `where` if there are too many.
PathSet enumerate_paths(const Description& description, std::int64_t loop_bound,
                        const Location& where);

}  // namespace sbstlab
