#pragma once

#include <string>
#include <vector>

#include "report/data/measure.hpp"

namespace sbstlab::report {

/// One thing that must hold on one case: a pair of an ordering, a value, a range.
struct Check {
    /// The subject or group.
    std::string place;
    std::string question;
    /// Of an ordering: the chance that the side claimed better is so.
    stats::Estimate a12;
    double detectable_a12 = stats::undefined;
    double adjusted_p = stats::undefined;
    /// The mean, or the gain of one side over the other, in the metric's units or relative.
    stats::Estimate amount;
    double detectable_amount = stats::undefined;
    bool capped = false;
    /// Whether the verdict rests on the test, not on the amount.
    bool by_order = false;
    /// False where a published number meets a substitute subject.
    bool judged = true;
    Verdict verdict = Verdict::inconclusive;
    std::string remark;
};

/// A claim under one reading.
struct Judgement {
    /// Empty for the default reading.
    std::string reading;
    std::vector<Check> checks;
    /// Of the cases that are judged.
    std::size_t cases = 0;
    std::size_t holding = 0;
    Verdict verdict = Verdict::inconclusive;

    /// It has checks, and all are on substitutes that cannot be judged.
    bool withheld() const { return cases == 0 && !checks.empty(); }
};

inline constexpr std::size_t most_readings = 200;

/// Under the default reading, then under each other one that is swept.
std::vector<Judgement> judge(const Claim& claim, const Runs& runs, const Analysis& analysis);

}  // namespace sbstlab::report
