#pragma once

#include <functional>
#include <span>

#include "stats/sample.hpp"

/// Boost.Math behind plain functions, so that one file pays for its headers.
namespace sbstlab::stats {

double normal_p(double z, Alternative alternative);
double student_p(double t, double degrees, Alternative alternative);
double chi_squared_p(double statistic, double degrees);
double f_p(double statistic, double numerator_degrees, double denominator_degrees);

/// The p of outcome `observed`, where outcome i has a probability in proportion to weights[i].
/// Two-sided is twice the smaller tail.
double discrete_p(std::span<const double> weights, std::size_t observed, Alternative alternative);

/// The value exceeded with probability `tail`.
double normal_critical(double tail);
double student_critical(double tail, double degrees);
/// Of the range of `count` standard normal values.
double range_critical(double tail, std::size_t count);

double beta_quantile(double share, double a, double b);

Estimate student_interval(double value, double variance, double degrees, double alpha);

/// Where a function changes sign between two bounds.
double root_between(double low, double high, const std::function<double(double)>& function);

}  // namespace sbstlab::stats
