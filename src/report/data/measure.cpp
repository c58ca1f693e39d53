#include "report/data/measure.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "stats/means.hpp"
#include "stats/rank_tests.hpp"

namespace sbstlab::report {

namespace {

/// Two of the ways to split n + m runs are the most extreme.
double least_exact_p(std::size_t n, std::size_t m) {
    double p = 2;
    for (std::size_t i = 1; i <= std::min(n, m) && p > 0; ++i) p *= 1.0 * i / (n + m + 1 - i);
    return p;
}

/// Whether the side with the lower mean was stopped where the other went on.
bool leads_by_its_cap(const Measured& one, const Measured& other) {
    return one.sample.mean() < other.sample.mean() && one.cap() < other.sample.sorted().back();
}

}  // namespace

stats::Successes Measured::successes(const Metric& metric) const {
    const std::size_t failures = metric.kind == Metric::Kind::flag
                                     ? std::ranges::count(sample.sorted(), 0.0)
                                     : capped.size();
    return {sample.size() - failures, failures};
}

stats::Durations Measured::durations() const {
    std::vector<double> finished;
    std::ranges::set_difference(sample.sorted(), capped.sorted(), std::back_inserter(finished));
    return {stats::Sample(std::move(finished)), capped};
}

double Measured::cap() const { return capped.empty() ? HUGE_VAL : capped.sorted().front(); }

stats::Sample Measured::capped_at(double cap) const {
    // Just above the cap, so that finishing on the last step still beats not finishing.
    const double beyond = std::nextafter(cap, HUGE_VAL);
    std::vector<double> values;
    std::ranges::set_difference(sample.sorted(), capped.sorted(), std::back_inserter(values));
    for (double& value : values) value = std::min(value, beyond);
    values.resize(sample.size(), beyond);
    return stats::Sample(std::move(values));
}

Gauge::Gauge(const Runs& runs, const Metric& metric)
    : runs_(&runs), values_(runs.values(metric.name)) {
    if (!metric.censored_unless.empty()) solved_ = runs.values(metric.censored_unless);
}

Measured Gauge::measure(RowSpan rows) const {
    std::vector<double> values;
    std::vector<double> bounds;
    std::size_t failed = 0;
    values.reserve(rows.size());
    for (const std::uint32_t row : rows) {
        if (!runs_->ok(row)) ++failed;
        const double measured = value(row);
        if (std::isnan(measured)) continue;
        values.push_back(measured);
        if (capped(row)) bounds.push_back(measured);
    }
    return {stats::Sample(std::move(values)), stats::Sample(std::move(bounds)), failed};
}

double statistic_of(const stats::Sample& sample, Statistic statistic) {
    const std::array values{sample.mean(),     sample.quantile(0.5), std::sqrt(sample.variance()),
                            sample.variance(), sample.quantile(0),   sample.quantile(1)};
    return values.at(static_cast<std::size_t>(statistic));
}

const Factor& points_factor(const Runs& runs, Unit unit) {
    return unit == Unit::group ? runs.group() : runs.subject();
}

Scatter::Scatter(RowSpan rows, Unit unit, const Gauge& across, const Gauge& up) {
    const Groups groups(rows, {&points_factor(up.runs(), unit)});
    for (std::size_t i = 0; i < groups.size(); ++i) {
        const Measured first = across.measure(groups[i]);
        const Measured second = up.measure(groups[i]);
        if (add(first.sample.mean(), second.sample.mean()))
            capped = capped || !first.capped.empty() || !second.capped.empty();
    }
}

bool Scatter::add(double across, double up) {
    if (!std::isfinite(across + up)) return false;
    x.push_back(across);
    y.push_back(up);
    return true;
}

double as_cost(const Metric& metric, double value) {
    return metric.better == Metric::Better::higher ? -value : value;
}

std::string Comparison::words(const Metric& metric) const {
    constexpr std::array phrases{"too few runs to test",
                                 "no run within the cap",
                                 "equal in every run",
                                 "no detectable difference",
                                 "higher",
                                 "lower"};
    if (size == 0) return "no values";
    if (baseline_size == 0) return "no baseline values";
    if (merit(metric) != 0) return merit(metric) > 0 ? "better" : "worse";
    return phrases.at(static_cast<std::size_t>(finding));
}

int Comparison::merit(const Metric& metric) const {
    if (!significant() || metric.better == Metric::Better::neither) return 0;
    return as_cost(metric, direction) < 0 ? 1 : -1;
}

Comparison compare(const Measured& own, const Measured& baseline, const Metric& metric,
                   const Rules& rules) {
    Comparison result{own.sample.size(), baseline.sample.size()};
    if (own.sample.empty() || baseline.sample.empty()) return result;
    // Beyond the lower of two caps, nothing is known about which run would have finished first.
    const double cap = std::min(own.cap(), baseline.cap());
    const stats::Sample x = own.capped_at(cap);
    const stats::Sample y = baseline.capped_at(cap);
    result.a12 = stats::a12(x, y, rules.alpha);
    if (x.size() < 2 || y.size() < 2) return result;

    const auto two_sided = stats::Alternative::two_sided;
    const bool cut = leads_by_its_cap(own, baseline) || leads_by_its_cap(baseline, own);
    const stats::Sample& first = cut ? x : own.sample;
    const stats::Sample& second = cut ? y : baseline.sample;
    result.tests = {
        stats::mann_whitney(x, y), stats::log_rank(own.durations(), baseline.durations()),
        stats::welch_test(first, second, two_sided), stats::z_test(first, second, two_sided),
        stats::pooled_z_test(first, second, two_sided)};
    if (metric.kind == Metric::Kind::flag || !metric.censored_unless.empty()) {
        result.fisher = stats::fisher_exact(own.successes(metric), baseline.successes(metric));
        result.odds_ratio = stats::odds_ratio(own.successes(metric), baseline.successes(metric));
    }
    const Test asked = rules.tests.empty() ? Test::mann_whitney : rules.tests.front();
    // The others are undefined where neither sample varies.
    const Test deciding = std::isnan(result.result(asked).p) ? Test::mann_whitney : asked;
    result.p = metric.kind == Metric::Kind::flag ? result.fisher.p : result.result(deciding).p;
    result.direction =
        deciding == Test::mann_whitney ? result.a12.value - 0.5 : result.result(deciding).statistic;
    const bool equal = x.constant() && y.constant() && x.mean() == y.mean();
    result.finding = equal ? Comparison::Finding::equal : Comparison::Finding::undetected;
    if (!equal && deciding == Test::mann_whitney &&
        least_exact_p(x.size(), y.size()) > rules.alpha) {
        result.finding = Comparison::Finding::untestable;
    }
    if (equal && x.mean() > cap) {
        result.finding = Comparison::Finding::capped;
        // The means would only compare the caps.
        for (const Test test : {Test::welch, Test::z, Test::pooled_z})
            result.tests.at(static_cast<std::size_t>(test)) = {};
    }
    if (equal) result.p = 1;
    return result;
}

void decide(const std::vector<Comparison*>& family, const Rules& rules) {
    std::vector<double> p(family.size());
    std::ranges::transform(family, p.begin(), &Comparison::p);
    p = stats::adjust(std::move(p), rules.adjustment);
    for (std::size_t i = 0; i < family.size(); ++i) {
        Comparison& comparison = *family[i];
        comparison.adjusted_p = p[i];
        if (!(p[i] <= rules.alpha)) continue;
        comparison.finding =
            comparison.direction > 0 ? Comparison::Finding::higher : Comparison::Finding::lower;
    }
}

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
    tbb::parallel_for(std::size_t{0}, count, work);
}

}  // namespace sbstlab::report
