#pragma once

#include "stats/sample.hpp"

/// Two independent samples compared by their means. The tests are undefined where neither varies.
namespace sbstlab::stats {

/// The papers' Z: (mean x - mean y) / sqrt(var x / n + var y / m).
TestResult z_test(const Sample& x, const Sample& y, Alternative alternative);
TestResult pooled_z_test(const Sample& x, const Sample& y, Alternative alternative);
TestResult welch_test(const Sample& x, const Sample& y, Alternative alternative);

/// mean x - mean y, with Welch's interval.
Estimate mean_difference(const Sample& x, const Sample& y, double alpha);

/// (mean x - mean y) / |mean y|, with an interval by the delta method.
Estimate relative_difference(const Sample& x, const Sample& y, double alpha);

/// The smallest shift that a two-sided test finds four times in five, given the estimate's
/// interval at level 1 - alpha.
double detectable_shift(const Estimate& estimate, double alpha);

}  // namespace sbstlab::stats
