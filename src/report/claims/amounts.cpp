#include "report/claims/amounts.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "stats/means.hpp"

namespace sbstlab::report {
namespace {

struct Spending {
    struct Run {
        double value = 0;
        bool capped = false;
    };
    /// Without the seeds that lack a run which others have.
    std::map<std::uint32_t, std::vector<Run>> by_seed;
    double highest = -HUGE_VAL;
    bool capped = false;

    explicit Spending(const SideRuns& term) {
        std::size_t most = 0;
        for (const std::uint32_t row : term.rows) {
            const Run run{term.gauge.value(row), term.gauge.capped(row)};
            if (std::isnan(run.value)) continue;
            std::vector<Run>& runs = by_seed[term.gauge.runs().seed().codes[row]];
            runs.push_back(run);
            most = std::max(most, runs.size());
            highest = std::max(highest, run.value);
            capped = capped || run.capped;
        }
        std::erase_if(by_seed, [&](const auto& seed) { return seed.second.size() < most; });
    }

    /// With capped runs raised to `ceiling`.
    std::vector<double> means(const std::vector<std::uint32_t>& seeds, double ceiling) const {
        std::vector<double> means;
        std::vector<double> values;
        for (const std::uint32_t seed : seeds) {
            values.clear();
            for (const Run& run : by_seed.at(seed))
                values.push_back(run.capped ? std::max(run.value, ceiling) : run.value);
            means.push_back(stats::mean_of(values));
        }
        return means;
    }
};

class Amount {
public:
    Amount(std::span<const SideRuns> terms, const Claim& claim, double alpha)
        : claim_(claim), alpha_(alpha), terms_(terms.begin(), terms.end()) {
        for (const auto& [seed, runs] : terms_[0].by_seed) {
            const auto has = [seed = seed](const Spending& s) { return s.by_seed.contains(seed); };
            if (std::ranges::all_of(terms_, has)) seeds_.push_back(seed);
        }
    }

    /// Whether longer runs in place of the capped ones would move it this way: 1 up, or -1 down.
    bool could_move(int direction) const {
        for (std::size_t i = 0; i < terms_.size(); ++i) {
            if (terms_[i].capped && pull(i) == direction) return true;
        }
        return false;
    }

    /// With the capped runs that pull in `direction` raised to the most that another term spent.
    stats::Estimate estimate(int direction = 0) const {
        std::vector<std::vector<double>> means;
        for (std::size_t i = 0; i < terms_.size(); ++i) {
            double ceiling = -HUGE_VAL;
            for (std::size_t j = 0; j < terms_.size() && pull(i) == direction; ++j) {
                if (j != i) ceiling = std::max(ceiling, terms_[j].highest);
            }
            means.push_back(terms_[i].means(seeds_, ceiling));
        }
        if (terms_.size() == 1) return stats::Sample(means[0]).mean_interval(alpha_);
        std::vector<double> gains(seeds_.size());
        for (std::size_t i = 0; i < terms_.size(); i += 2) {
            const auto changes = stats::paired_changes(means[i], means[i + 1], claim_.relative);
            for (std::size_t s = 0; s < gains.size(); ++s) gains[s] += pull(i) * changes[s];
        }
        if (!std::ranges::all_of(gains, [](double gain) { return std::isfinite(gain); })) return {};
        return stats::Sample(std::move(gains)).mean_interval(alpha_);
    }

private:
    /// 1 if higher values of this term raise the amount, else -1.
    int pull(std::size_t term) const {
        if (terms_.size() == 1) return 1;
        const bool favoured = term == 0 || term == 3;
        return favoured == (claim_.metric.better == Metric::Better::higher) ? 1 : -1;
    }

    const Claim& claim_;
    double alpha_;
    std::vector<Spending> terms_;
    std::vector<std::uint32_t> seeds_;
};

}  // namespace

stats::Estimate amount_of(std::span<const SideRuns> terms, const Claim& claim, Capped capped,
                          double alpha) {
    const Amount amount(terms, claim, alpha);
    stats::Estimate result = amount.estimate();
    if (std::isnan(result.low)) return result;
    const bool open = capped == Capped::as_lower_bound;
    if (amount.could_move(-1))
        result.low = open ? -HUGE_VAL : std::min(result.low, amount.estimate(-1).low);
    if (amount.could_move(1))
        result.high = open ? HUGE_VAL : std::max(result.high, amount.estimate(1).high);
    return result;
}

}  // namespace sbstlab::report
