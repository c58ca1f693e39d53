#pragma once

#include <span>

#include "stats/sample.hpp"

namespace sbstlab::stats {

/// The statistic is the coefficient; p is two-sided, from t with n - 2 degrees of freedom.
TestResult pearson(std::span<const double> x, std::span<const double> y);
/// Exact up to 9 points, where t would give a perfect order a p of 0.
TestResult spearman(std::span<const double> x, std::span<const double> y,
                    bool exact_if_small = true);

/// Of the least-squares line of y on x.
double slope(std::span<const double> x, std::span<const double> y);

}  // namespace sbstlab::stats
