#include "report/claims/verdicts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "report/claims/amounts.hpp"
#include "report/data/sweep.hpp"
#include "stats/correlation.hpp"
#include "stats/means.hpp"
#include "stats/rank_tests.hpp"

namespace sbstlab::report {
namespace {

using Basis = Check::Basis;

constexpr const char* capped_remark = "runs hit the budget, so their costs are only lower bounds";

/// Each run's distance from the median, as in Brown and Forsythe's test.
Gauge deviations(const Gauge& gauge, RowSpan rows) {
    const double median = gauge.measure(rows).sample.quantile(0.5);
    return {gauge.runs(),
            [&gauge, median](auto row) { return std::abs(gauge.value(row) - median); }};
}

Verdict within(const stats::Estimate& estimate, double low, double high) {
    if (estimate.low >= low && estimate.high <= high) return Verdict::reproduced;
    if (estimate.high < low || estimate.low > high) return Verdict::contradicted;
    return Verdict::inconclusive;
}

/// Makes the checks of one case under one reading. Those that rest on a test stay inconclusive.
class Examination {
public:
    Examination(const Claim& claim, const Rules& rules, const Cases& cases, const Cases::Case& one,
                const std::vector<Rows>& sides, const Detections& detections)
        : claim_(claim),
          rules_(rules),
          cases_(cases),
          case_(one),
          sides_(sides),
          detections_(detections),
          // Each check may contradict the claim, so they share its error rate.
          alpha_(rules.alpha / static_cast<double>(cases.all().size() * claim.checks_per_case())) {}

    Check check(std::size_t i) const {
        switch (claim_.kind) {
            case Claim::Kind::ordering: {
                const auto [better, worse] = claim_.pairs[i];
                return ordering(sides_[better], sides_[worse],
                                name(better) + " beats " + name(worse));
            }
            case Claim::Kind::value:
                return near_published({"mean of " + name(0), Basis::mean}, {0});
            case Claim::Kind::gain:
                return gain();
            case Claim::Kind::excess:
                return excess(2 * i + 2);
            case Claim::Kind::correlation:
                return correlation(claim_.trends[i]);
            case Claim::Kind::best:
                break;
        }
        return best();
    }

private:
    std::string name(std::size_t side) const { return claim_.sides[side].text(); }
    std::string gain_name(std::size_t side) const {
        return fmt::format("gain of {} over {}", name(side), name(side + 1));
    }
    bool any_capped(RowSpan rows) const {
        return std::ranges::any_of(rows, [&](auto row) { return case_.gauge.capped(row); });
    }

    Check ordering(RowSpan better, RowSpan worse, std::string question) const {
        const auto term = [&](RowSpan rows) {
            return SideRuns{claim_.of_spread ? deviations(case_.gauge, rows) : case_.gauge, rows};
        };
        const std::array terms{term(better), term(worse)};
        const Comparison found = compare(terms[0].gauge.measure(better),
                                         terms[1].gauge.measure(worse), claim_.metric, rules_);
        Check check{std::move(question) + (claim_.of_spread ? " in spread" : "")};
        check.a12 =
            claim_.metric.better == Metric::Better::higher
                ? found.a12
                : stats::Estimate{1 - found.a12.value, 1 - found.a12.high, 1 - found.a12.low};
        check.detectable_a12 = stats::detectable_a12(found.size, found.baseline_size, alpha_);
        check.amount = amount_of(terms, claim_, Capped::at_cap, rules_.alpha);
        check.detectable_amount =
            stats::detectable_shift(amount_of(terms, claim_, Capped::at_cap, alpha_), alpha_);
        check.p = found.p;
        check.favours = as_cost(claim_.metric, found.direction) < 0;
        check.doubt = -check.a12.value;
        check.capped = any_capped(better) || any_capped(worse);
        check.remark = found.words(claim_.metric);
        if (claim_.of_spread) refuse_capped(check);
        return check;
    }

    /// For a test that a lower bound cannot enter.
    void refuse_capped(Check& check) const {
        if (!check.capped || claim_.at_cap) return;
        check.p = stats::undefined;
        check.remark = capped_remark;
    }

    /// Fills in the amount of these sides. False if it says nothing but where their caps lie.
    bool measure(Check& check, const std::vector<std::size_t>& sides) const {
        std::vector<SideRuns> terms;
        bool finished = false;
        for (const std::size_t side : sides) {
            terms.push_back({case_.gauge, sides_[side]});
            const Measured measured = case_.gauge.measure(sides_[side]);
            check.capped = check.capped || !measured.capped.empty();
            finished = finished || measured.capped.size() < measured.sample.size();
        }
        check.amount =
            sides.size() == 1 && claim_.metric.kind == Metric::Kind::flag
                ? stats::success_rate(case_.gauge.measure(sides_[0]).successes(claim_.metric),
                                      alpha_)
                : amount_of(terms, claim_, claim_.at_cap ? Capped::at_cap : Capped::as_lower_bound,
                            alpha_);
        check.detectable_amount = stats::detectable_shift(check.amount, alpha_);
        if (check.capped && !claim_.at_cap) check.remark = capped_remark;
        if (std::isnan(check.amount.low)) {
            check.remark = claim_.relative ? "too few runs for an interval, or a share of zero"
                                           : "too few runs for an interval";
        }
        if (!check.capped || finished || sides.size() == 1) return true;
        check.remark = "no run within the cap";
        return false;
    }

    Check near_published(Check check, const std::vector<std::size_t>& sides) const {
        const double slack = claim_.tolerance + 1e-12 * std::abs(claim_.value);
        if (measure(check, sides))
            check.verdict = within(check.amount, claim_.value - slack, claim_.value + slack);
        check.doubt = std::abs(check.amount.value - claim_.value);
        check.judged = !case_.substitute;
        return check;
    }

    Check gain() const {
        // A gain that may be none says nothing about the order.
        if (!case_.substitute || std::abs(claim_.value) <= claim_.tolerance)
            return near_published({gain_name(0), Basis::gain}, {0, 1});
        Check check = ordering(sides_[0], sides_[1], gain_name(0));
        if (claim_.value < 0) {
            check.favours = !check.favours;
            check.doubt = -check.doubt;
        }
        return check;
    }

    Check excess(std::size_t rival) const {
        Check check{gain_name(0) + " exceeds " + gain_name(rival), Basis::excess};
        const bool telling = measure(check, {0, 1, rival, rival + 1});
        // Equal gains may differ by rounding.
        const double slack =
            1e-12 * (claim_.relative ? 1 : std::abs(case_.gauge.measure(sides_[0]).sample.mean()));
        if (telling && check.amount.low > slack) check.verdict = Verdict::reproduced;
        if (telling && check.amount.high < -slack) check.verdict = Verdict::contradicted;
        check.doubt = -check.amount.value;
        if (check.remark.empty()) check.remark = "no detectable difference";
        return check;
    }

    /// Each thing's order, and the mean position at which it is found.
    Scatter thing_points() const {
        Scatter points;
        for (const auto& [subject, things] : cases_.things(case_)) {
            for (const Detections::Thing& thing : things) {
                const Gauge gauge = detections_.gauge({{subject, {thing}}}, Statistic::mean);
                points.add(thing.order, gauge.measure(sides_[0]).sample.mean());
            }
        }
        return points;
    }

    Check correlation(const Claim::Trend& trend) const {
        const Scatter points =
            claim_.by == Unit::thing
                ? thing_points()
                : Scatter(sides_[0], claim_.by, {case_.gauge.runs(), trend.with}, case_.gauge);
        const stats::TestResult found = stats::correlate(points.x, points.y, claim_.coefficient);
        const std::size_t count = points.x.size();
        Check check{fmt::format("{} of {} {} with {}", claim_.metric.name, name(0),
                                trend.rises ? "rises" : "falls", trend.with.name),
                    Basis::correlation};
        check.amount =
            stats::correlation_interval(found.statistic, count, claim_.coefficient, rules_.alpha);
        check.detectable_amount = stats::detectable_correlation(count, claim_.coefficient, alpha_);
        check.p = found.p;
        check.favours = (found.statistic > 0) == trend.rises;
        check.doubt = trend.rises ? -found.statistic : found.statistic;
        check.capped = points.capped;
        check.remark = fmt::format("no detectable correlation among {} points", count);
        refuse_capped(check);
        return check;
    }

    /// The best setting inside the ranges against the best outside, on seeds that chose neither.
    Check best() const {
        Check none{"best inside the range beats best outside"};
        none.judged = !case_.substitute;
        if (sides_[0].empty()) return none;
        const Runs& runs = case_.gauge.runs();
        const Sweep sweep(runs, sides_[0]);
        std::array<std::vector<std::size_t>, 2> settings;
        for (std::size_t i = 0; i < sweep.settings.size(); ++i) {
            const bool inside = std::ranges::all_of(claim_.ranges, [&](const Claim::Range& range) {
                const Factors columns = runs.named(range.key);
                return !columns.empty() && columns[0]->number(sweep.settings[i]) >= range.low &&
                       columns[0]->number(sweep.settings[i]) <= range.high;
            });
            settings.at(inside ? 0 : 1).push_back(i);
        }
        if (settings[0].empty() || settings[1].empty()) {
            none.remark = fmt::format("no setting lies {} the range",
                                      settings[0].empty() ? "inside" : "outside");
            return none;
        }
        const std::size_t inside = sweep.best(runs, {claim_.metric}, settings[0])[0];
        const std::size_t outside = sweep.best(runs, {claim_.metric}, settings[1])[0];
        Check check =
            ordering(sweep.held_out(inside), sweep.held_out(outside),
                     fmt::format("{} (best inside) beats {}",
                                 describe(sweep.swept_columns(), sweep.settings[inside]),
                                 describe(sweep.swept_columns(), sweep.settings[outside])));
        check.judged = none.judged;
        return check;
    }

    const Claim& claim_;
    const Rules& rules_;
    const Cases& cases_;
    const Cases::Case& case_;
    const std::vector<Rows>& sides_;
    const Detections& detections_;
    double alpha_;
};

/// A claim's tests are one family.
void decide_tests(std::vector<Check>& checks, const Rules& rules) {
    std::vector<double> p(checks.size());
    std::ranges::transform(checks, p.begin(), &Check::p);
    p = stats::adjust(std::move(p), rules.adjustment);
    for (std::size_t i = 0; i < checks.size(); ++i) {
        Check& check = checks[i];
        check.p = p[i];
        if (check.p <= rules.alpha)
            check.verdict = check.favours ? Verdict::reproduced : Verdict::contradicted;
        if (check.verdict != Verdict::inconclusive) check.remark.clear();
        if (check.judged) continue;
        check.verdict = Verdict::inconclusive;
        check.remark = "substitute subject: only orderings are judged";
    }
}

void count_cases(const Claim& claim, Judgement& result) {
    const std::size_t per_case = claim.checks_per_case();
    std::size_t failing = 0;
    for (std::size_t first = 0; first < result.checks.size(); first += per_case) {
        const auto checks = std::span(result.checks).subspan(first, per_case);
        const auto count = [&](Verdict verdict) -> std::size_t {
            return std::ranges::count(checks, verdict, &Check::verdict);
        };
        if (!checks[0].judged) continue;
        ++result.cases;
        if (count(Verdict::contradicted) > 0) ++failing;
        if (count(Verdict::reproduced) == per_case) ++result.holding;
    }
    const std::size_t needed = claim.at_least.value_or(result.cases);
    if (result.cases == 0 || needed > result.cases) return;
    if (result.holding >= needed) result.verdict = Verdict::reproduced;
    if (result.cases - failing < needed) result.verdict = Verdict::contradicted;
}

}  // namespace

std::vector<Judgement> judge(const Claim& claim, const Runs& runs, const Analysis& analysis,
                             Detections& detections) {
    const Cases cases(claim, runs, analysis, detections);
    const std::vector<Reading> readings = cases.readings();
    std::vector<Judgement> judgements(readings.size());
    in_parallel(readings.size(), [&](std::size_t r) {
        Judgement& result = judgements[r];
        result.reading = describe(readings[r].parameters, readings[r].row);
        Cases::Sides sides;
        std::optional<std::size_t> pool;
        for (const Cases::Case& one : cases.all()) {
            if (std::exchange(pool, one.pool) != one.pool) sides = cases.sides(one, readings[r]);
            const auto& [rows, obstacle] = sides;
            const Examination examination(claim, analysis.rules, cases, one, rows, detections);
            for (std::size_t i = 0; i < claim.checks_per_case(); ++i) {
                Check& check = result.checks.emplace_back(examination.check(i));
                check.place = one.name;
                if (std::isnan(check.amount.value) && !obstacle.empty()) check.remark = obstacle;
            }
        }
        decide_tests(result.checks, analysis.rules);
        count_cases(claim, result);
    });
    return judgements;
}

}  // namespace sbstlab::report
