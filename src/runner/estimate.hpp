#pragma once

#include <cstdint>

#include "spec/experiment.hpp"

namespace sbstlab {

struct Estimate {
    std::uint64_t sampled = 0;
    std::uint64_t failed = 0;
    /// Runs that outlasted the sampling. With any, the times are lower bounds.
    std::uint64_t cut_short = 0;
    /// Pairs of subject and method that got no sample, and count at the others' mean.
    std::uint64_t unsampled_blocks = 0;
    double longest_run_seconds = 0;
    double core_seconds = 0;
};

/// Times runs from all over the plan, each on one thread, for about `seconds`. Stores nothing.
Estimate estimate(const Experiment& experiment, double seconds);

struct Allocation {
    std::int64_t nodes = 1;
    std::int64_t seconds = 0;
};

/// Aims at an hour, and leaves a margin.
Allocation suggest_allocation(const Estimate& estimate, std::uint64_t runs,
                              std::int64_t cores_per_node);

}  // namespace sbstlab
