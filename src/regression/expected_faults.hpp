#pragma once

#include "core/study.hpp"
#include "suite/matrix.hpp"

namespace sbstlab::suites {

/// Where a fault may lie: columns, each with its chance, and the tests that reach each. Columns
/// that the same tests reach are merged, which shrinks real matrices tenfold.
class Suspects {
public:
    /// `chances` is by column, and sums to less than 4.
    Suspects(const Matrix& matrix, std::span<const double> chances);

    std::uint32_t row_of(TestIndex test) const { return row_of_[test]; }
    std::span<const std::uint32_t> reached_by(TestIndex test) const { return rows_[row_of(test)]; }
    /// Whole numbers, so that sums are exact and ties are ties.
    const std::vector<std::int64_t>& chances() const { return chances_; }

private:
    std::vector<std::uint32_t> row_of_;
    Lists rows_;
    std::vector<std::int64_t> chances_;
};

/// Each next test is the one most likely to show a fault that those before it have missed.
///
/// A test that reaches a fault shows it with a chance p of which nothing is known. Averaged over
/// p from 0 to 1, c tests miss it and the next shows it with the chance 1 / ((c + 1) (c + 2)).
struct ExpectedFaults {
    std::span<const Suspects> suspects;
    /// By test, and positive. If given, a test's chance is divided by its cost.
    std::span<const double> costs;
    /// The search for the k-th test reads at most passes / k of the suite, and then takes the best
    /// that it has seen. A small suite counts as one of five million entries.
    double passes = 0;
    Limits limits;

    /// Of equals, the one listed first in `tests` wins.
    Order order(const Order& tests) const;
};

}  // namespace sbstlab::suites
