#pragma once

#include <array>
#include <functional>
#include <span>

#include "report/data/analysis.hpp"
#include "report/data/runs.hpp"
#include "stats/outcomes.hpp"
#include "stats/sample.hpp"

namespace sbstlab::report {

/// One metric over some runs.
struct Measured {
    /// Of the runs that did not fail and to which the metric applies, capped ones included.
    stats::Sample sample;
    /// The values of the runs that hit their budget, which are lower bounds.
    stats::Sample capped;
    std::size_t failed = 0;

    stats::Durations durations() const;
    /// Of a flag, the runs that have it; of another metric, those that were not capped.
    stats::Successes successes(const Metric& metric) const;
    /// The least value at which a run was capped, or infinity.
    double cap() const;
    /// The sample as it would be had every run been capped at `cap`.
    stats::Sample capped_at(double cap) const;
};

/// A value of each run: a metric, or one that is computed.
class Gauge {
public:
    Gauge(const Runs& runs, const Metric& metric);
    /// Failed runs are not asked about.
    Gauge(const Runs& runs, std::function<double(std::size_t row)> computed)
        : runs_(&runs), computed_(std::move(computed)) {}

    const Runs& runs() const { return *runs_; }
    /// not_applicable for a failed run.
    double value(std::size_t row) const {
        if (!runs_->ok(row)) return not_applicable;
        return computed_ ? computed_(row) : values_[row];
    }
    bool capped(std::size_t row) const { return !solved_.empty() && solved_[row] == 0; }
    Measured measure(RowSpan rows) const;

private:
    const Runs* runs_;
    std::span<const double> values_;
    std::span<const double> solved_;
    std::function<double(std::size_t)> computed_;
};

double statistic_of(const stats::Sample& sample, Statistic statistic);

/// The subject or the group.
const Factor& points_factor(const Runs& runs, Unit unit);

/// What is correlated.
struct Scatter {
    std::vector<double> x;
    std::vector<double> y;
    /// Some include runs that hit their budget.
    bool capped = false;

    Scatter() = default;
    /// The two means of each subject or group.
    Scatter(RowSpan rows, Unit unit, const Gauge& across, const Gauge& up);

    /// Leaves out a point that is undefined, and returns false.
    bool add(double across, double up);
};

/// The value turned so that less is better.
double as_cost(const Metric& metric, double value);

/// A sample against the baseline's.
struct Comparison {
    /// `capped`: no run of either finished below the lower of their caps.
    enum class Finding { untestable, capped, equal, undetected, higher, lower };

    std::size_t size = 0;
    std::size_t baseline_size = 0;
    stats::Estimate a12;
    /// In the order of Test.
    std::array<stats::TestResult, 5> tests;
    /// Fisher's, of the success rates: for a flag, and for a metric that can be capped.
    stats::TestResult fisher;
    double odds_ratio = stats::undefined;
    /// Of the deciding test.
    double p = stats::undefined;
    double adjusted_p = stats::undefined;
    /// Above 0 where the deciding test sees higher values than the baseline's.
    double direction = 0;
    Finding finding = Finding::untestable;

    const stats::TestResult& result(Test test) const { return tests[static_cast<int>(test)]; }
    bool significant() const { return finding == Finding::higher || finding == Finding::lower; }
    /// "better", "no detectable difference" and so on.
    std::string words(const Metric& metric) const;
    /// 1 if significantly better, -1 if significantly worse, else 0.
    int merit(const Metric& metric) const;
};

/// Its finding is never higher or lower until `decide` has seen its family.
Comparison compare(const Measured& own, const Measured& baseline, const Metric& metric,
                   const Rules& rules);

void decide(const std::vector<Comparison*>& family, const Rules& rules);

/// Calls `work` with each number below `count`, on all cores.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace sbstlab::report
