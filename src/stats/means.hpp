#pragma once

#include "stats/sample.hpp"

/// Two samples compared by their means. The tests take them as independent, and are undefined where
/// neither varies.
namespace sbstlab::stats {

/// The papers' Z: (mean x - mean y) / sqrt(var x / n + var y / m).
TestResult z_test(const Sample& x, const Sample& y, Alternative alternative);
TestResult pooled_z_test(const Sample& x, const Sample& y, Alternative alternative);
TestResult welch_test(const Sample& x, const Sample& y, Alternative alternative);

/// For paired values, a number for each pair. Their mean is mean x - mean y, or that as a share of
/// |mean y|, and their variance gives its interval: for the share, by the delta method.
std::vector<double> paired_changes(std::span<const double> x, std::span<const double> y,
                                   bool relative);

/// The smallest shift that a two-sided test finds four times in five, given the estimate's
/// interval at level 1 - alpha. Undefined if that is unbounded.
double detectable_shift(const Estimate& estimate, double alpha);

}  // namespace sbstlab::stats
