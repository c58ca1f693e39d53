#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/results.hpp"

namespace sbstlab::report {

/// Row numbers of Results::columns.
using Rows = std::vector<std::uint32_t>;
using RowSpan = std::span<const std::uint32_t>;

/// A column that tells runs apart: subject, label, seed, a parameter.
struct Factor {
    std::string name;
    /// "" where it does not apply.
    std::vector<std::string> levels;
    /// One for each level; not_applicable for text.
    std::vector<double> numbers;
    std::vector<std::uint32_t> codes;

    Factor() = default;
    explicit Factor(const ResultColumn& column);

    const std::string& text(std::size_t row) const { return levels[codes[row]]; }
    double number(std::size_t row) const { return numbers[codes[row]]; }
    bool varies_in(RowSpan rows) const;
};

using Factors = std::vector<const Factor*>;

/// Rows split by the values of some factors, in order of first appearance: the spec's order.
class Groups {
public:
    Groups(RowSpan rows, const Factors& factors);

    std::size_t size() const { return starts_.size() - 1; }
    RowSpan operator[](std::size_t group) const {
        return RowSpan(rows_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
    }
    /// The first row of each group.
    Rows examples() const;
    /// The group of each row that was given, in the order given.
    const std::vector<std::uint32_t>& membership() const { return membership_; }

private:
    std::vector<std::uint32_t> membership_;
    Rows rows_;
    std::vector<std::size_t> starts_;
};

/// Whether `key`, as a user writes it, means this column or the map that holds it: "weights",
/// "weights.fc" and "param.weights.fc" all name param.weights.fc.
bool names_column(std::string_view key, std::string_view column);

/// Whether a column is part of a setting: param.* or budget.*.
bool is_parameter(std::string_view column);

/// Without "param.".
std::string short_name(std::string_view column);

/// The study's metrics, and `seconds`.
std::vector<Metric> with_seconds(std::vector<Metric> metrics);

/// Results, indexed for grouping. They must outlive it.
class Runs {
public:
    explicit Runs(const Results& results);
    Runs(const Runs&) = delete;
    Runs& operator=(const Runs&) = delete;

    const Results& results() const { return results_; }
    /// Each run once: the rows in which a design repeats a setting are no further evidence.
    const Rows& all() const { return all_; }
    /// The number of rows, repeats included.
    std::size_t stored() const { return absent_.size(); }
    bool ok(std::size_t row) const { return status().codes[row] == ok_code_; }

    const Factor& subject() const { return factors_[0]; }
    const Factor& group() const { return factors_[1]; }
    const Factor& method() const { return factors_[2]; }
    const Factor& label() const { return factors_[3]; }
    const Factor& seed() const { return factors_[4]; }
    const Factor& status() const { return factors_[5]; }
    /// A label with one value for each parameter, named as in "ga mutation_rate=0.05".
    const Factor& setting() const { return setting_; }
    const Factors& parameters() const { return parameters_; }

    /// None, one, or the components of weights.
    Factors named(std::string_view key) const;
    /// Like setting(), but blind to some parameters, and to the label if that is among them. Its
    /// names tell apart the settings of `rows`, and it is meaningless for other rows.
    Factor settings_ignoring(const Factors& ignored, RowSpan rows) const;
    /// Whether a parameter has its default in this row.
    bool is_default(const Factor& parameter, std::size_t row) const;

    /// not_applicable in every row if the results lack the metric.
    std::span<const double> values(std::string_view metric) const;

private:
    const Results& results_;
    Rows all_;
    std::vector<Factor> factors_;
    Factors parameters_;
    Factor setting_;
    /// By the method's name and the column's.
    std::map<std::string, std::map<std::string, std::string>> defaults_;
    std::vector<double> absent_;
    std::uint32_t ok_code_ = 0;
};

/// "mutation_rate=0.05 weights=0.3/0.35/0.35"
std::string describe(const Factors& parameters, std::size_t row);

/// "weights" for param.weights.fc; the short name for a parameter without components.
std::string parameter_of(const Factor& column);

/// "fc" for param.weights.fc.
std::string component_of(const Factor& column);

}  // namespace sbstlab::report
