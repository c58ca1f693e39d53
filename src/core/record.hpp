#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <variant>
#include <vector>

namespace sbstlab {

/// A number that does not apply. It is exported as an empty cell.
inline constexpr double not_applicable = std::numeric_limits<double>::quiet_NaN();

/// A column of `/runs` that a study fills.
struct Metric {
    enum class Kind { real, share, count, flag };
    enum class Better { neither, higher, lower };

    std::string name;
    Kind kind = Kind::real;
    Better better = Better::neither;
    std::string help;
    /// Shown in the tables of a spec that lays out none.
    bool headline = false;
    /// The flag metric that is false when this one is only a lower bound.
    std::string censored_unless;
    /// A time. It differs between repeats, so it is stored only under `timing: exclusive`.
    bool is_time = false;
};

/// How the report draws a detail table. x, y and order name numeric columns of it.
struct Drawing {
    enum class Kind {
        /// y as a step function of x, which ascends: coverage or best fitness by evaluations.
        curve,
        /// One row per thing to find: x names it (this column may be text), and y is the position
        /// at which the run found it. A thing not found has no row, or a y that is not positive.
        detections,
        /// Rows are links from node x to node y, by name; a row without y is a node itself, and
        /// `order` its size. A column `marked` singles nodes out.
        network,
    };

    Kind kind = Kind::curve;
    std::string x;
    std::string y;
    /// Optional, for detections: sorts the things, such as by how many tests expose a fault.
    std::string order;
};

/// A ragged table: each run has any number of rows in it.
struct DetailTable {
    /// In the order of DetailColumn's alternatives.
    enum class Type { integer, real, text };
    struct Column {
        std::string name;
        Type type = Type::integer;
    };

    std::string name;
    std::vector<Column> columns;
    std::string help;
    std::vector<Drawing> drawings;
};

using DetailColumn =
    std::variant<std::vector<std::int64_t>, std::vector<double>, std::vector<std::string>>;

/// What one run gives. It depends on the run's description alone.
struct Record {
    /// "ok", or why not. A failed run may leave the rest empty.
    std::string status = "ok";
    /// One for each of the study's metrics.
    std::vector<double> metrics;
    /// For each of the study's detail tables, its columns of equal length, or none for no rows.
    std::vector<std::vector<DetailColumn>> details;
};

}  // namespace sbstlab
