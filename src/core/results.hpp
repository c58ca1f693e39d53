#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "core/record.hpp"
#include "core/value.hpp"

namespace sbstlab {

/// Text with few distinct values: row i holds levels[codes[i]]. An empty cell is "".
struct TextColumn {
    std::vector<std::string> levels;
    std::vector<std::uint32_t> codes;
};

/// A column of `/runs`, named as `export` names it. Flag parameters are the text "true" and
/// "false", flag metrics are 1 and 0, and an empty numeric cell is not_applicable.
struct ResultColumn {
    std::string name;
    std::variant<std::vector<double>, TextColumn> cells;
};

/// What a report is made from: the finished runs in plan order, without ids, hosts or details.
struct Results {
    std::string name;
    std::string study;
    std::vector<Metric> metrics;
    /// The parameters that the spec's methods declare as weights, such as "weights".
    std::vector<std::string> mixtures;
    /// The spec's `analysis`; empty if it has none.
    Value analysis;
    std::uint64_t planned_runs = 0;
    /// subject, group, method, label, seed, status, budget.*, param.*, the metrics, seconds.
    std::vector<ResultColumn> columns;
};

}  // namespace sbstlab
