#pragma once

#include <functional>
#include <string>
#include <vector>

#include "report/data/measure.hpp"
#include "report/output/document.hpp"

namespace sbstlab::report {

/// Runs sorted into the cells of a table.
class Pivot {
public:
    Pivot(const Runs& runs, RowSpan rows, Factors down, Factors across);

    /// Those that have runs.
    const Groups& cells() const { return cells_; }
    /// The factors down the side, then those across the top.
    Factors keys() const;
    /// Of the table, empty ones included, for one metric and statistic.
    std::size_t size() const { return lines_.size() * columns_.size(); }

    /// Positions in cells(), such that rows with the same first key stand together.
    std::vector<std::size_t> reading_order() const;

    std::vector<Measured> measure(const Metric& metric) const;
    /// The same with each subject's mean as one value.
    std::vector<Measured> measure_subjects(const Metric& metric) const;

    /// `content` gives a cell for each position in cells() and in `parts`, the inner headings.
    Table table(const std::vector<std::string>& parts,
                const std::function<Cell(std::size_t cell, std::size_t part)>& content) const;

private:
    const Runs& runs_;
    Factors down_;
    Factors across_;
    Groups cells_;
    /// Both of the cells' examples.
    Groups lines_;
    Groups columns_;
};

/// A table of more cells is no use to a reader, and would take gigabytes.
inline constexpr std::size_t most_table_cells = 200'000;

}  // namespace sbstlab::report
