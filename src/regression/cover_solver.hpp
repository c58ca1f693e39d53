#pragma once

#include <filesystem>
#include <span>

#include "core/study.hpp"
#include "suite/matrix.hpp"

namespace sbstlab::suites {

struct Cover {
    /// Distinct rows that have every column between them; none if the solver found no cover.
    std::vector<std::uint32_t> rows;
    bool proven = false;
};

/// The cheapest cover that `tools`/sbstlab-solver finds within `nodes`. `costs` is by distinct row.
Cover solve_cover(const Matrix& matrix, std::span<const double> costs, std::int64_t nodes,
                  const std::filesystem::path& tools, const Limits& limits);

}  // namespace sbstlab::suites
