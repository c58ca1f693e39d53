#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/study.hpp"
#include "suite/matrix.hpp"

namespace sbstlab::suites {

/// By column. Whole numbers, so that sums are exact and ties are ties. Empty means 1 each.
using Weights = std::vector<std::int64_t>;

/// When additional greedy forgets what it has covered and goes on.
enum class Reset {
    /// When no remaining test adds anything.
    stalled,
    /// Only when every unit is covered.
    full,
    never,
};

struct Greedy {
    const Matrix& matrix;
    std::span<const std::int64_t> weights;
    /// By test, and positive. If given, a test's gain is divided by its cost.
    std::span<const double> costs;
    Reset reset = Reset::stalled;
    Limits limits;
    /// If given, each tie is drawn afresh, with every tied test as likely.
    Random* random = nullptr;

    /// Takes the candidate that adds most, for as long as one adds anything. Of equal rows, and
    /// without `random` of all equals, it takes the one listed first. `covered`, a bit for each
    /// column, may carry state between calls.
    Order pick(std::span<const TestIndex> candidates,
               std::vector<std::uint64_t>* covered = nullptr) const;

    /// By descending total gain; equals keep their order.
    void sort_by_total(std::span<TestIndex> tests) const;

    std::int64_t total(std::uint32_t row) const;
};

/// Appends the candidates that `order` lacks.
void append_rest(Order& order, std::span<const TestIndex> candidates);

}  // namespace sbstlab::suites
