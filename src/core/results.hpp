#pragma once

#include <cstdint>
#include <functional>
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

/// Parameters that vary together: columns of equal length, with one row per point. A parameter
/// that is not swept is an axis of one point.
using AxisPoints = std::vector<ResultColumn>;

/// A sampled design of one method entry.
struct SampledDesign {
    enum class Kind { latin_hypercube, sobol };

    Kind kind = Kind::latin_hypercube;
    std::string label;
    /// The sampled parameters, such as "mutation_rate" and "weights".
    std::vector<std::string> factors;
    /// Repeated points included. Sobol's come in blocks of factors.size() + 2: a point of A, the
    /// point of B, then for each factor the point of A with that factor taken from B.
    AxisPoints points;
};

/// The default values of a method's parameters: claims are judged under these readings.
struct MethodDefaults {
    std::string method;
    /// One point, with every param.* column of the method.
    AxisPoints point;
};

/// What a plan will produce, small even where its runs are too many to list.
struct PlanOutline {
    struct Subject {
        std::string name;
        std::string group;
    };
    struct Entry {
        std::string method;
        /// As in the column `label`.
        std::string label;
        /// Its settings are the product of these. They hold every param.* and budget.* column
        /// that applies to it.
        std::vector<AxisPoints> axes;
    };

    std::vector<Metric> metrics;
    std::vector<Subject> subjects;
    std::vector<Entry> entries;
};

/// What a report is made from: the finished runs in plan order, without ids or hosts.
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
    /// For checking an analysis that is asked for afterwards.
    PlanOutline outline;
    std::vector<MethodDefaults> defaults;
    std::vector<SampledDesign> designs;
    std::vector<DetailTable> details;
    /// For each of the given rows of `columns`, which ascend, that run's columns of
    /// details[table], or none for no rows. Called from one thread, for a few thousand rows.
    std::function<std::vector<std::vector<DetailColumn>>(std::size_t table,
                                                         const std::vector<std::size_t>& rows)>
        read_details;
};

}  // namespace sbstlab
