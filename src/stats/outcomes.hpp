#pragma once

#include <vector>

#include "stats/sample.hpp"

/// Whether runs succeed, and how soon.
namespace sbstlab::stats {

struct Successes {
    std::size_t succeeded = 0;
    std::size_t failed = 0;
};

/// The statistic is the sample odds ratio. Two-sided sums the tables no likelier than this one.
TestResult fisher_exact(Successes x, Successes y, Alternative alternative = Alternative::two_sided);

/// With a half added to each count, so that it is always finite.
double odds_ratio(Successes x, Successes y);

/// The success rate, with Clopper and Pearson's interval.
Estimate success_rate(Successes runs, double alpha);

/// Times to success. Of a censored run it is only known that it would have taken longer.
struct Durations {
    Sample finished;
    Sample censored;
};

struct SurvivalStep {
    double time = 0;
    /// The estimated share still unfinished after it.
    double surviving = 1;
};

std::vector<SurvivalStep> kaplan_meier(const Durations& durations);

/// The first time by which half have finished. Undefined if that is never seen.
double median_duration(const Durations& durations);

/// The statistic is a z, positive where x takes longer. Its square is the usual chi-squared.
TestResult log_rank(const Durations& x, const Durations& y);

}  // namespace sbstlab::stats
