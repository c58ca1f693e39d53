#pragma once

#include <span>
#include <vector>

#include "stats/sample.hpp"

namespace sbstlab::stats {

struct RankOptions {
    Alternative alternative = Alternative::two_sided;
    /// Count all permutations, ties included, where there are few enough.
    bool exact_if_small = true;
    /// For the normal approximation.
    bool continuity = true;
};

/// The statistic is U of x. Exact up to n * m = 400. Where all values are equal, p is 1.
TestResult mann_whitney(const Sample& x, const Sample& y, const RankOptions& options = {});

/// Vargha and Delaney's chance that a value of x exceeds one of y, ties counting half. The
/// interval is DeLong's on the logit scale or, where that has no width, Newcombe's (2006, method
/// 5).
Estimate a12(const Sample& x, const Sample& y, double alpha);

/// The smallest A12 that a two-sided Mann-Whitney test finds four times in five (Noether 1987).
/// Undefined if even the largest would not do.
double detectable_a12(std::size_t n, std::size_t m, double alpha);

/// Wilcoxon drops differences of zero before ranking, Pratt after.
enum class Zeros { wilcoxon, pratt };

/// The statistic is the sum of the positive ranks. Exact up to 50 differences other than zero.
TestResult signed_rank(std::span<const double> differences, Zeros zeros = Zeros::pratt,
                       const RankOptions& options = {});

TestResult kruskal_wallis(const std::vector<std::vector<double>>& groups);

struct FriedmanResult {
    TestResult test;
    /// The smallest value of a block has rank 1.
    std::vector<double> mean_ranks;
    /// Exact for few methods on few blocks, where the chi-squared p of `test` is too small.
    double p = undefined;
};

/// Each block, such as a subject, holds one value per method.
FriedmanResult friedman(const std::vector<std::vector<double>>& blocks);

/// Nemenyi's: mean ranks that lie further apart than this differ.
double critical_difference(std::size_t methods, std::size_t blocks, double alpha);

}  // namespace sbstlab::stats
