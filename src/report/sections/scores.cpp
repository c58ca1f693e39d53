#include "report/sections/scores.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace sbstlab::report {

Scores::Scores(const Inquiry& inquiry, const Metric& scored, const Rules& rules)
    : metric_(scored),
      contenders_(inquiry.lineup.contenders.size()),
      measured_(inquiry.lineup.subjects.size() * contenders_),
      contrast_of_(measured_.size()) {
    const Lineup& lineup = inquiry.lineup;
    const Gauge gauge(inquiry.runs, metric_);
    in_parallel(measured_.size(), [&](std::size_t i) {
        measured_[i] = gauge.measure(lineup.contenders[i % contenders_].rows[i / contenders_]);
    });
    for (std::size_t i = 0; lineup.baseline && i < measured_.size(); ++i) {
        const std::size_t subject = i / contenders_;
        const Contender& contender = lineup.contenders[i % contenders_];
        if (i % contenders_ == lineup.baseline || contender.rows[subject].empty()) continue;
        contrast_of_[i] = contrasts_.size();
        contrasts_.push_back({lineup.subjects[subject],
                              {word_cell(lineup.subjects[subject]), word_cell(contender.name)},
                              &measured_[i],
                              &of(subject, *lineup.baseline)});
    }
    run_tests(contrasts_, metric_, rules);
}

const Comparison* Scores::comparison(std::size_t subject, std::size_t contender) const {
    const auto position = contrast_of_[subject * contenders_ + contender];
    return position ? &contrasts_[*position].result : nullptr;
}

std::vector<double> Scores::costs(std::size_t subject) const {
    const auto all = std::span(measured_).subspan(subject * contenders_, contenders_);
    const double cap = std::ranges::min_element(all, {}, &Measured::cap)->cap();
    std::vector<double> result;
    for (const Measured& one : all) {
        const double mean = std::isinf(cap) ? one.sample.mean() : one.capped_at(cap).mean();
        // Equal means of different values can differ in their last digits, which must not break a
        // tie.
        result.push_back(as_cost(metric_, parse_real(fmt::format("{:.12g}", mean)).value_or(mean)));
    }
    return result;
}

}  // namespace sbstlab::report
