#include "stats/outcomes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/distributions.hpp"

namespace sbstlab::stats {
namespace {

/// Walks through the finishing times of one group, ascending.
class RiskSet {
public:
    explicit RiskSet(const Durations& durations)
        : finished_(durations.finished.sorted()), censored_(durations.censored.sorted()) {}

    bool has_events() const { return !finished_.empty(); }
    double next_time() const { return has_events() ? finished_.front() : HUGE_VAL; }

    /// How many were still running at `time`, and how many of them finished then.
    std::pair<double, double> advance(double time) {
        while (!censored_.empty() && censored_.front() < time) censored_ = censored_.subspan(1);
        const std::size_t before = finished_.size();
        while (has_events() && finished_.front() <= time) finished_ = finished_.subspan(1);
        return {before + censored_.size(), before - finished_.size()};
    }

private:
    std::span<const double> finished_;
    std::span<const double> censored_;
};

}  // namespace

TestResult fisher_exact(Successes x, Successes y, Alternative alternative) {
    const std::size_t n = x.succeeded + x.failed;
    const std::size_t m = y.succeeded + y.failed;
    if (n == 0 || m == 0) return {};
    const std::size_t successes = x.succeeded + y.succeeded;
    const std::size_t fewest = successes > m ? successes - m : 0;
    // Hypergeometric weights, from the mode outwards so that none overflows.
    std::vector<double> weights(std::min(n, successes) - fewest + 1);
    const auto ratio = [&](std::size_t i) {
        const auto k = static_cast<double>(fewest + i);
        return (n - k) * (successes - k) / ((k + 1) * (m + k + 1 - successes));
    };
    const std::size_t mode = (n + 1) * (successes + 1) / (n + m + 2) - fewest;
    weights[mode] = 1;
    for (std::size_t i = mode; i + 1 < weights.size(); ++i) weights[i + 1] = weights[i] * ratio(i);
    for (std::size_t i = mode; i > 0; --i) weights[i - 1] = weights[i] / ratio(i - 1);

    const double odds = (1.0 * x.succeeded * y.failed) / (1.0 * x.failed * y.succeeded);
    const std::size_t observed = x.succeeded - fewest;
    if (alternative != Alternative::two_sided) {
        return {odds, discrete_p(weights, observed, alternative), undefined, true};
    }
    double as_rare = 0;
    for (const double weight : weights) {
        if (weight <= weights[observed] * (1 + 1e-9)) as_rare += weight;
    }
    return {odds, as_rare / std::accumulate(weights.begin(), weights.end(), 0.0), undefined, true};
}

double odds_ratio(Successes x, Successes y) {
    return (x.succeeded + 0.5) * (y.failed + 0.5) / ((x.failed + 0.5) * (y.succeeded + 0.5));
}

Estimate success_rate(Successes runs, double alpha) {
    const auto hits = static_cast<double>(runs.succeeded);
    const auto misses = static_cast<double>(runs.failed);
    if (hits + misses == 0) return {};
    return {hits / (hits + misses), hits == 0 ? 0 : beta_quantile(alpha / 2, hits, misses + 1),
            misses == 0 ? 1 : beta_quantile(1 - alpha / 2, hits + 1, misses)};
}

std::vector<SurvivalStep> kaplan_meier(const Durations& durations) {
    std::vector<SurvivalStep> steps;
    double surviving = 1;
    for (RiskSet runs(durations); runs.has_events();) {
        const double time = runs.next_time();
        const auto [at_risk, finished] = runs.advance(time);
        surviving *= 1 - finished / at_risk;
        steps.push_back({time, surviving});
    }
    return steps;
}

double median_duration(const Durations& durations) {
    for (const SurvivalStep& step : kaplan_meier(durations)) {
        if (step.surviving <= 0.5 + 1e-9) return step.time;
    }
    return undefined;
}

TestResult log_rank(const Durations& x, const Durations& y) {
    double shortfall = 0;
    double variance = 0;
    for (RiskSet xs(x), ys(y); xs.has_events() || ys.has_events();) {
        const double time = std::min(xs.next_time(), ys.next_time());
        const auto [x_at_risk, x_finished] = xs.advance(time);
        const auto [y_at_risk, y_finished] = ys.advance(time);
        const double at_risk = x_at_risk + y_at_risk;
        const double finished = x_finished + y_finished;
        const double share = x_at_risk / at_risk;
        shortfall += finished * share - x_finished;
        if (at_risk > 1) {
            variance += finished * share * (1 - share) * (at_risk - finished) / (at_risk - 1);
        }
    }
    if (variance == 0) return {};
    const double z = shortfall / std::sqrt(variance);
    return {z, normal_p(z, Alternative::two_sided)};
}

}  // namespace sbstlab::stats
