#pragma once

#include "regression/task.hpp"

namespace sbstlab::suites {

struct BestOrder {
    static constexpr std::int64_t default_steps = 20'000'000;

    /// As far as the last fault.
    Order start;
    bool proven = false;
};

/// The order with the best APFD, or the best that `steps` comparisons of two tests find.
const BestOrder& best_order(const Task& task, const Matrix& faults, std::int64_t steps);

std::uint64_t sum_of_positions(const Matrix& faults, const Order& order);

}  // namespace sbstlab::suites
