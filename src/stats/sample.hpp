#pragma once

#include <limits>
#include <span>
#include <vector>

namespace sbstlab::stats {

/// What any function here gives where its data do not define a result.
inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// A value with its confidence interval.
struct Estimate {
    double value = undefined;
    double low = undefined;
    double high = undefined;
};

/// Of the first sample relative to the second.
enum class Alternative { two_sided, less, greater };

struct TestResult {
    double statistic = undefined;
    double p = undefined;
    double degrees = undefined;
    /// The p comes from all permutations, not from an approximation.
    bool exact = false;
};

/// Sorted once, so that every rank test on it is a merge.
class Sample {
public:
    Sample() = default;
    explicit Sample(std::vector<double> values);

    std::span<const double> sorted() const { return sorted_; }
    std::size_t size() const { return sorted_.size(); }
    bool empty() const { return sorted_.empty(); }
    bool constant() const { return empty() || sorted_.front() == sorted_.back(); }

    double mean() const { return mean_; }
    /// With n - 1 in the denominator.
    double variance() const { return variance_; }
    double variance_of_mean() const { return variance_ / static_cast<double>(size()); }
    /// Interpolates as R and NumPy do by default.
    double quantile(double share) const;
    /// Student's interval at level 1 - alpha.
    Estimate mean_interval(double alpha) const;

private:
    std::vector<double> sorted_;
    double mean_ = undefined;
    double variance_ = undefined;
};

/// Exact where all values are equal, so that rounding never looks like a difference.
double mean_of(std::span<const double> values);

struct Ranks {
    /// From 1, in the order of the values. Equal values share their mean rank.
    std::vector<double> of;
    /// The sum of t^3 - t over groups of t equal values.
    double ties = 0;
};

Ranks rank(std::span<const double> values);

}  // namespace sbstlab::stats
