#pragma once

#include <span>

#include "stats/sample.hpp"

namespace sbstlab::stats {

/// The statistic is the coefficient; p is two-sided, from t with n - 2 degrees of freedom.
TestResult pearson(std::span<const double> x, std::span<const double> y);
/// Exact up to 9 points, where t would give a perfect order a p of 0.
TestResult spearman(std::span<const double> x, std::span<const double> y,
                    bool exact_if_small = true);

enum class Coefficient { pearson, spearman };

TestResult correlate(std::span<const double> x, std::span<const double> y, Coefficient coefficient);

/// By Fisher's transformation, with the variance of Fieller, Hartley and Pearson (1957) for ranks.
/// It needs four points, and a coefficient short of 1.
Estimate correlation_interval(double value, std::size_t points, Coefficient coefficient,
                              double alpha);

/// The weakest correlation that a two-sided test finds four times in five, by the same means.
double detectable_correlation(std::size_t points, Coefficient coefficient, double alpha);

/// Of the least-squares line of y on x.
double slope(std::span<const double> x, std::span<const double> y);

}  // namespace sbstlab::stats
