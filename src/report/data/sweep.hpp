#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/data/measure.hpp"
#include "stats/effects.hpp"

namespace sbstlab::report {

/// What a sweep varies: one parameter, all components of weights, or parameters zipped together.
struct SweptFactor {
    std::string name;
    Factors columns;
    bool mixture = false;
    stats::Levels levels;
    /// For each level, a row that has it.
    Rows examples;

    std::string level_name(std::size_t level) const;
};

/// The settings of one label on one subject, on the seeds that all of them have finished.
struct Sweep {
    std::string label;
    std::string subject;
    /// A row of each setting.
    Rows settings;
    std::size_t seeds = 0;
    /// The row of each setting and seed, setting by setting.
    Rows grid;
    /// Runs that are not in the grid: failed ones, and those of settings or seeds with gaps.
    std::size_t left_out = 0;
    std::vector<SweptFactor> factors;

    /// `rows` share a subject and a label.
    Sweep(const Runs& runs, RowSpan rows);

    /// Every combination of the factors' levels is there.
    bool factorial() const;
    Factors swept_columns() const;

    /// A capped run counts as the largest value of its seed, so that a smaller budget cannot win.
    /// Nothing if the metric is missing in some run.
    std::optional<stats::Outcomes> outcomes(const Runs& runs, const Metric& metric) const;

    /// A best setting is chosen on the first half of the seeds, and scored on the rest.
    std::size_t choosing_seeds() const { return (seeds + 1) / 2; }
    RowSpan held_out(std::size_t setting) const;

    /// The settings that are best on the choosing seeds by the first metric, then by the next.
    /// The most central of them comes first.
    std::vector<std::size_t> best(const Runs& runs, const std::vector<Metric>& metrics,
                                  std::vector<std::size_t> candidates = {}) const;
};

/// One for each subject and label that has several settings, label by label.
std::vector<Sweep> find_sweeps(const Runs& runs, RowSpan rows);

/// The levels of some columns among these rows.
stats::Levels levels_in(RowSpan rows, const Factors& columns);

}  // namespace sbstlab::report
