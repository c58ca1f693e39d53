#include "report/data/verdicts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "report/data/sweep.hpp"
#include "stats/means.hpp"
#include "stats/rank_tests.hpp"

namespace sbstlab::report {
namespace {

/// The values that a row gives to some parameters. All others keep their defaults.
struct Reading {
    Factors parameters;
    std::uint32_t row = 0;
};

/// One of the things that a claim compares.
struct Side {
    std::string name;
    /// Swept, and left open by the claim.
    Factors open;
    /// Both by case. The settings are the rows split by the open parameters.
    std::vector<Rows> rows;
    std::vector<Groups> by_setting;

    Rows under(const Reading& reading, std::size_t place, const Runs& runs) const {
        Rows kept;
        const Groups& settings = by_setting[place];
        for (std::size_t i = 0; i < settings.size(); ++i) {
            const std::uint32_t row = settings[i][0];
            const auto agrees = [&](const Factor* parameter) {
                return std::ranges::count(reading.parameters, parameter) > 0
                           ? parameter->codes[row] == parameter->codes[reading.row]
                           : runs.is_default(*parameter, row);
            };
            if (std::ranges::all_of(open, agrees))
                kept.insert(kept.end(), settings[i].begin(), settings[i].end());
        }
        return kept;
    }
};

/// Each run's distance from the median, as in Brown and Forsythe's test.
Measured deviations(const Measured& measured) {
    std::vector<double> values(measured.sample.sorted().begin(), measured.sample.sorted().end());
    const double median = measured.sample.quantile(0.5);
    for (double& value : values) value = std::abs(value - median);
    return {stats::Sample(std::move(values)), {}, measured.failed};
}

stats::Estimate gain_of(const Measured& own, const Measured& other, const Claim& claim,
                        double alpha) {
    const auto change = (claim.relative ? stats::relative_difference : stats::mean_difference)(
        own.sample, other.sample, alpha);
    if (claim.metric.better == Metric::Better::higher) return change;
    return {0 - change.value, 0 - change.high, 0 - change.low};
}

Verdict within(const stats::Estimate& estimate, double value, double tolerance) {
    const double slack = tolerance + 1e-12 * std::abs(value);
    if (estimate.low >= value - slack && estimate.high <= value + slack) return Verdict::reproduced;
    if (estimate.high < value - slack || estimate.low > value + slack) return Verdict::contradicted;
    return Verdict::inconclusive;
}

class Judge {
public:
    Judge(const Claim& claim, const Runs& runs, const Analysis& analysis)
        : claim_(claim), runs_(runs), analysis_(analysis), gauge_(runs, claim.metric) {
        const Factor* unit = claim.by == Unit::group ? &runs.group() : &runs.subject();
        const Groups cases(claim.where.filter(runs, runs.all()),
                           claim.by == Unit::all ? Factors() : Factors{unit});
        for (std::size_t i = 0; i < cases.size(); ++i) {
            places_.push_back(claim.by == Unit::all ? "all" : unit->text(cases[i][0]));
            substitute_.push_back(analysis.substitutes &&
                                  !analysis.substitutes->pick(runs, cases[i]).empty());
        }
        for (const Selector& selector : claim.sides) sides_.push_back(side_of(selector, cases));
    }

    std::vector<Reading> readings() const {
        std::vector<Reading> found(1);
        std::set<std::string> seen;
        for (const Side& side : sides_) {
            for (const Groups& settings : side.by_setting) {
                for (const std::uint32_t row : settings.examples()) {
                    if (found.size() == most_readings) return found;
                    const bool usual = std::ranges::all_of(
                        side.open, [&](auto f) { return runs_.is_default(*f, row); });
                    if (!usual && seen.insert(describe(side.open, row)).second)
                        found.push_back({side.open, row});
                }
            }
        }
        return found;
    }

    Judgement judge(const Reading& reading) const {
        std::vector<Trial> trials;
        for (std::size_t place = 0; place < places_.size(); ++place)
            add_trials(reading, place, trials);
        std::vector<Comparison*> family;
        family.reserve(trials.size());
        for (Trial& trial : trials) family.push_back(&trial.comparison);
        decide(family, analysis_.rules);
        Judgement result{describe(reading.parameters, reading.row)};
        for (Trial& trial : trials) result.checks.push_back(conclude(std::move(trial)));
        count_cases(result);
        return result;
    }

private:
    struct Trial {
        Check check;
        Comparison comparison;
    };

    Side side_of(const Selector& selector, const Groups& cases) const {
        Side side{selector.text()};
        std::set<std::string> varying;
        for (std::size_t i = 0; i < cases.size(); ++i) {
            side.rows.push_back(selector.pick(runs_, cases[i]));
            // A value that differs from subject to subject is no reading.
            const Groups subjects(side.rows.back(), {&runs_.subject()});
            for (const Factor* parameter : runs_.parameters()) {
                for (std::size_t s = 0; s < subjects.size(); ++s) {
                    if (parameter->varies_in(subjects[s])) varying.insert(parameter_of(*parameter));
                }
            }
        }
        for (const Claim::Range& range : claim_.ranges) {
            for (const Factor* parameter : runs_.named(range.key))
                varying.erase(parameter_of(*parameter));
        }
        std::ranges::copy_if(runs_.parameters(), std::back_inserter(side.open),
                             [&](auto f) { return varying.contains(parameter_of(*f)); });
        for (const Rows& rows : side.rows) side.by_setting.emplace_back(rows, side.open);
        return side;
    }

    /// Each of a claim's cases may contradict it, so the intervals share its error rate.
    double case_alpha() const {
        return analysis_.rules.alpha / std::max<std::size_t>(1, places_.size());
    }

    void add_trials(const Reading& reading, std::size_t place, std::vector<Trial>& trials) const {
        std::vector<Rows> rows;
        std::string lacking;
        for (const Side& side : sides_) {
            rows.push_back(side.under(reading, place, runs_));
            if (!rows.back().empty()) continue;
            lacking = side.rows[place].empty()
                          ? "no runs of " + side.name
                          : fmt::format("{} was not run under {} reading", side.name,
                                        reading.parameters.empty() ? "the default" : "this");
        }
        const std::size_t first = trials.size();
        for (const auto& [better, worse] : claim_.pairs) {
            trials.push_back(ordering(rows[better], rows[worse],
                                      sides_[better].name + " beats " + sides_[worse].name));
        }
        if (claim_.kind == Claim::Kind::value) trials.push_back(value(rows[0]));
        if (claim_.kind == Claim::Kind::gain)
            trials.push_back(gain(rows[0], rows[1], substitute_[place]));
        if (claim_.kind == Claim::Kind::best) trials.push_back(best(rows[0]));
        for (Trial& trial : std::span(trials).subspan(first)) {
            trial.check.place = places_[place];
            if (std::isnan(trial.check.amount.value) && !lacking.empty())
                trial.check.remark = lacking;
            if (!substitute_[place] || claim_.kind == Claim::Kind::ordering) continue;
            trial.check.judged = claim_.kind == Claim::Kind::gain && trial.check.by_order;
            if (trial.check.judged && !lacking.empty()) continue;
            trial.check.remark = trial.check.judged
                                     ? "substitute subject: only the ordering is judged"
                                     : "substitute subject: only orderings are judged";
        }
    }

    Trial ordering(RowSpan better, RowSpan worse, std::string question) const {
        const auto measure = [&](RowSpan rows) {
            return claim_.of_spread ? deviations(gauge_.measure(rows)) : gauge_.measure(rows);
        };
        const Measured own = measure(better);
        const Measured other = measure(worse);
        if (claim_.of_spread) question += " in spread";
        Trial trial{{.question = std::move(question), .by_order = true},
                    compare(own, other, claim_.metric, analysis_.rules)};
        const stats::Estimate a12 = trial.comparison.a12;
        trial.check.a12 = claim_.metric.better == Metric::Better::higher
                              ? a12
                              : stats::Estimate{1 - a12.value, 1 - a12.high, 1 - a12.low};
        trial.check.amount = gain_of(own, other, claim_, analysis_.rules.alpha);
        trial.check.capped = !own.capped.empty() || !other.capped.empty();
        // At the level that the first of the claim's tests must reach.
        const double alpha = case_alpha() / std::max<std::size_t>(1, claim_.pairs.size());
        trial.check.detectable_a12 =
            stats::detectable_a12(own.sample.size(), other.sample.size(), alpha);
        trial.check.detectable_amount =
            stats::detectable_shift(gain_of(own, other, claim_, alpha), alpha);
        return trial;
    }

    Trial by_amount(Trial trial, const stats::Estimate& amount) const {
        trial.check.by_order = false;
        trial.check.amount = amount;
        trial.check.detectable_amount = stats::detectable_shift(amount, case_alpha());
        trial.check.verdict = within(amount, claim_.value, claim_.tolerance);
        if (std::isnan(amount.low)) trial.check.remark = "too few runs for an interval";
        if (trial.comparison.finding == Comparison::Finding::capped) {
            trial.check.verdict = Verdict::inconclusive;
            trial.check.remark = trial.comparison.words(claim_.metric);
        }
        trial.comparison = {};
        return trial;
    }

    Trial value(RowSpan rows) const {
        const Measured own = gauge_.measure(rows);
        return by_amount({{.question = "mean of " + sides_[0].name, .capped = !own.capped.empty()}},
                         claim_.metric.kind == Metric::Kind::flag
                             ? stats::success_rate(own.successes(claim_.metric), case_alpha())
                             : own.sample.mean_interval(case_alpha()));
    }

    Trial gain(RowSpan own, RowSpan other, bool substitute) const {
        Trial trial =
            ordering(own, other, fmt::format("gain of {} over {}", sides_[0].name, sides_[1].name));
        // A gain that may be none says nothing about the order.
        if (substitute && std::abs(claim_.value) > claim_.tolerance) return trial;
        return by_amount(std::move(trial),
                         gain_of(gauge_.measure(own), gauge_.measure(other), claim_, case_alpha()));
    }

    bool in_ranges(std::uint32_t row) const {
        return std::ranges::all_of(claim_.ranges, [&](const Claim::Range& range) {
            const Factors columns = runs_.named(range.key);
            return !columns.empty() && columns[0]->number(row) >= range.low &&
                   columns[0]->number(row) <= range.high;
        });
    }

    /// The best setting inside the ranges against the best outside, on seeds that chose neither.
    Trial best(RowSpan rows) const {
        Trial none{{.question = "best inside the range beats best outside", .by_order = true}};
        if (rows.empty()) return none;
        const Sweep sweep(runs_, rows);
        std::array<std::vector<std::size_t>, 2> settings;
        for (std::size_t i = 0; i < sweep.settings.size(); ++i)
            settings.at(in_ranges(sweep.settings[i]) ? 0 : 1).push_back(i);
        if (settings[0].empty() || settings[1].empty()) {
            none.check.remark = fmt::format("no setting lies {} the range",
                                            settings[0].empty() ? "inside" : "outside");
            return none;
        }
        const std::size_t inside = sweep.best(runs_, {claim_.metric}, settings[0])[0];
        const std::size_t outside = sweep.best(runs_, {claim_.metric}, settings[1])[0];
        const auto name = [&](std::size_t i) {
            return describe(sweep.swept_columns(), sweep.settings[i]);
        };
        return ordering(sweep.held_out(inside), sweep.held_out(outside),
                        fmt::format("{} (best inside) beats {}", name(inside), name(outside)));
    }

    Check conclude(Trial trial) const {
        Check& check = trial.check;
        if (check.by_order) {
            const bool reversed = claim_.kind == Claim::Kind::gain && claim_.value < 0;
            const int merit = trial.comparison.merit(claim_.metric) * (reversed ? -1 : 1);
            check.adjusted_p = trial.comparison.adjusted_p;
            check.verdict = merit > 0   ? Verdict::reproduced
                            : merit < 0 ? Verdict::contradicted
                                        : Verdict::inconclusive;
            if (check.remark.empty() && merit == 0)
                check.remark = trial.comparison.words(claim_.metric);
        }
        if (!check.judged) check.verdict = Verdict::inconclusive;
        return std::move(check);
    }

    void count_cases(Judgement& result) const {
        const std::size_t per_case = std::max<std::size_t>(1, claim_.pairs.size());
        std::size_t failing = 0;
        for (std::size_t first = 0; first < result.checks.size(); first += per_case) {
            const auto checks = std::span(result.checks).subspan(first, per_case);
            if (!checks[0].judged) continue;
            ++result.cases;
            if (std::ranges::count(checks, Verdict::contradicted, &Check::verdict) > 0) ++failing;
            if (std::ranges::all_of(
                    checks, [](const Check& c) { return c.verdict == Verdict::reproduced; }))
                ++result.holding;
        }
        const std::size_t needed = claim_.at_least.value_or(result.cases);
        if (result.cases == 0 || needed > result.cases) return;
        if (result.holding >= needed) result.verdict = Verdict::reproduced;
        if (result.cases - failing < needed) result.verdict = Verdict::contradicted;
    }

    const Claim& claim_;
    const Runs& runs_;
    const Analysis& analysis_;
    Gauge gauge_;
    /// Both by case.
    std::vector<std::string> places_;
    std::vector<bool> substitute_;
    std::vector<Side> sides_;
};

}  // namespace

std::vector<Judgement> judge(const Claim& claim, const Runs& runs, const Analysis& analysis) {
    const Judge court(claim, runs, analysis);
    const std::vector<Reading> readings = court.readings();
    std::vector<Judgement> judgements(readings.size());
    in_parallel(readings.size(), [&](std::size_t i) { judgements[i] = court.judge(readings[i]); });
    return judgements;
}

}  // namespace sbstlab::report
