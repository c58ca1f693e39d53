#pragma once

#include <span>
#include <vector>

#include "suite/matrix.hpp"

namespace sbstlab::suites {

/// Counts the columns that one distinct row shares with each of many.
class Overlaps {
public:
    explicit Overlaps(const Matrix& matrix) : matrix_(matrix), marked_(matrix.columns()) {}

    /// Jaccard distances, else the numbers of columns that differ. Valid until the next call.
    std::span<const double> distances(std::uint32_t row, std::span<const std::uint32_t> others,
                                      bool jaccard);

private:
    void count_shared(std::uint32_t row, std::span<const std::uint32_t> others);

    const Matrix& matrix_;
    std::vector<std::uint8_t> marked_;
    std::vector<std::int32_t> shared_, sizes_;
    std::vector<double> distances_;
};

}  // namespace sbstlab::suites
