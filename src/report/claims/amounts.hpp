#pragma once

#include <span>

#include "report/data/measure.hpp"

namespace sbstlab::report {

/// The runs of one side of a claim.
struct SideRuns {
    Gauge gauge;
    RowSpan rows;
};

/// How a run that hit its budget counts.
enum class Capped {
    /// It might have taken any longer, which leaves the interval open.
    as_lower_bound,
    /// As what it spent, or up to what the other terms spent, so that a lower cap gains nothing.
    at_cap,
};

/// Of one term, the mean. Of two, the gain of the first over the second. Of four, how far that
/// exceeds the gain of the third over the fourth.
///
/// Each seed that all terms have finished is one observation, with its runs averaged. So terms may
/// share their seeds, and differences between pooled subjects are not taken for noise.
stats::Estimate amount_of(std::span<const SideRuns> terms, const Claim& claim, Capped capped,
                          double alpha);

}  // namespace sbstlab::report
