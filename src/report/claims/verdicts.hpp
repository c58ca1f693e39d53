#pragma once

#include <string>
#include <vector>

#include "report/claims/cases.hpp"

namespace sbstlab::report {

/// One thing that must hold on one case: a pair of an ordering, a value, a range.
struct Check {
    /// What the verdict rests on. An excess is the amount by which one gain exceeds another.
    enum class Basis { a12, mean, gain, excess, correlation };

    std::string question;
    Basis basis = Basis::a12;
    std::string place;
    /// Of an ordering: the chance that the side claimed better is so.
    stats::Estimate a12;
    double detectable_a12 = stats::undefined;
    /// The mean, gain, excess or coefficient. An ordering has its gain here.
    stats::Estimate amount;
    double detectable_amount = stats::undefined;
    /// Where a test decides: its p, adjusted once the claim's other tests are known.
    double p = stats::undefined;
    /// The test sees a difference in the direction that is claimed.
    bool favours = false;
    /// Compares the checks of one claim: highest where the estimate speaks least for it.
    double doubt = stats::undefined;
    bool capped = false;
    /// False where a published number meets a substitute subject.
    bool judged = true;
    Verdict verdict = Verdict::inconclusive;
    /// Why it is inconclusive.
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

/// Under the default reading, then under each other one that is swept.
std::vector<Judgement> judge(const Claim& claim, const Runs& runs, const Analysis& analysis,
                             Detections& detections);

}  // namespace sbstlab::report
