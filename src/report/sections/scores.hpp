#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "report/data/lineup.hpp"
#include "report/sections/contrasts.hpp"

namespace sbstlab::report {

/// One metric over the lineup.
class Scores {
public:
    Scores(const Inquiry& inquiry, const Metric& scored, const Rules& rules);

    const Metric& metric() const { return metric_; }
    const Measured& of(std::size_t subject, std::size_t contender) const {
        return measured_[subject * contenders_ + contender];
    }
    /// Against the baseline. Null for the baseline itself, and where there are no runs.
    const Comparison* comparison(std::size_t subject, std::size_t contender) const;
    const std::vector<Contrast>& contrasts() const { return contrasts_; }

    /// The contenders' means on a subject under their lowest cap, turned so that less is better.
    std::vector<double> costs(std::size_t subject) const;

private:
    Metric metric_;
    std::size_t contenders_;
    std::vector<Measured> measured_;
    std::vector<Contrast> contrasts_;
    /// For each of measured_, its position in contrasts_.
    std::vector<std::optional<std::size_t>> contrast_of_;
};

/// Ranks across subjects, for the metrics that have a better direction.
void add_standings(const Inquiry& inquiry, const std::deque<Scores>& all_scores, Reach reach,
                   Document& document);

}  // namespace sbstlab::report
