#pragma once

#include <string>
#include <vector>

#include "report/data/measure.hpp"
#include "report/output/cells.hpp"

/// How every section words a comparison.
namespace sbstlab::report {

/// Longer tables are left to the page.
inline constexpr std::size_t most_terminal_contrasts = 48;

/// A row of a table of tests.
struct Contrast {
    /// Or the group; empty if subjects are pooled.
    std::string subject;
    std::vector<Cell> keys;
    const Measured* own = nullptr;
    const Measured* baseline = nullptr;
    Comparison result;
};

/// Fills in the results. The contrasts are one family, or one for each subject.
void run_tests(std::vector<Contrast>& contrasts, const Metric& metric, const Rules& rules);

/// Every test is in its CSV; people are shown those that the rules ask for.
Table tests_table(const std::vector<std::string>& key_headings,
                  const std::vector<Contrast>& contrasts, const Metric& metric, const Rules& rules);

Cell finding_cell(const Comparison& comparison, const Metric& metric);

/// Adds + for significantly better, or − for significantly worse.
void mark(Cell& cell, const Comparison& comparison, const Metric& metric);

/// "Mann-Whitney, Holm-adjusted p ≤ 0.05"
std::string criterion(const Rules& rules);

/// "Holm p"
std::string adjusted_heading(const Rules& rules);

/// "evaluations (lower is better)"
std::string with_direction(const Metric& metric);

Cell statistic_cell(const Measured& measured, Statistic statistic);

/// A number where the factor holds one.
Cell key_cell(const Factor& factor, std::size_t row);

}  // namespace sbstlab::report
