#include "stats/indices.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "stats/distributions.hpp"

namespace sbstlab::stats {
namespace {

constexpr std::size_t point_groups = 32;
constexpr std::size_t seed_groups = 8;

using Points = std::span<const std::size_t>;

template <class Item>
std::vector<Item> without_group(std::span<const Item> items, std::size_t group,
                                std::size_t groups) {
    std::vector<Item> rest(items.begin(), items.end());
    rest.erase(rest.begin() + group * items.size() / groups,
               rest.begin() + (group + 1) * items.size() / groups);
    return rest;
}

/// From the estimates that each leave one group out.
double jackknife_margin(const std::vector<double>& partial, double alpha) {
    if (!std::ranges::all_of(partial, [](double part) { return std::isfinite(part); }))
        return HUGE_VAL;
    const double degrees = partial.size() - 1.0;
    return student_interval(0, Sample(partial).variance_of_mean() * degrees * degrees, degrees,
                            alpha)
        .high;
}

/// `share` estimates a number from 0 to 1 from some of `count` points.
Estimate jackknife(std::size_t count, double alpha, const std::function<double(Points)>& share) {
    std::vector<std::size_t> points(count);
    std::iota(points.begin(), points.end(), 0);
    const double value = share(points);
    if (!std::isfinite(value)) return {};
    std::vector<double> partial(std::min(count, point_groups));
    for (std::size_t group = 0; group < partial.size(); ++group) {
        partial[group] = share(without_group(Points(points), group, partial.size()));
    }
    const double margin = jackknife_margin(partial, alpha);
    const auto within = [](double number) { return std::clamp(number, 0.0, 1.0); };
    return {within(value), within(value - margin), within(value + margin)};
}

std::vector<double> centred(std::span<const double> values) {
    const double mean = mean_of(values);
    std::vector<double> rest(values.size());
    std::ranges::transform(values, rest.begin(), [&](double value) { return value - mean; });
    return rest;
}

}  // namespace

std::vector<SobolIndices> sobol_indices(std::span<const double> outcomes, std::size_t factors,
                                        double alpha) {
    const std::vector<double> y = centred(outcomes);
    const std::size_t width = factors + 2;
    const auto index = [&](std::size_t factor, const auto& term) {
        return jackknife(y.size() / width, alpha, [&](Points blocks) {
            double sum = 0;
            double squares = 0;
            double terms = 0;
            for (const std::size_t block : blocks) {
                const double* at = &y[block * width];
                sum += at[0] + at[1];
                squares += at[0] * at[0] + at[1] * at[1];
                terms += term(at[1], at[2 + factor] - at[0]);
            }
            return 2 * terms / (squares - sum * sum / (2.0 * blocks.size()));
        });
    };
    std::vector<SobolIndices> indices(factors);
    for (std::size_t factor = 0; factor < factors; ++factor) {
        indices[factor] = {
            index(factor, [](double b, double change) { return b * change; }),
            index(factor, [](double, double change) { return change * change / 2; })};
    }
    return indices;
}

std::vector<Estimate> over_seeds(
    const Outcomes& outcomes, double alpha,
    const std::function<std::vector<Estimate>(std::span<const double>)>& estimate) {
    std::vector<Estimate> whole = estimate(outcomes.means());
    const std::size_t groups = std::min(outcomes.seeds, seed_groups);
    if (groups < 2) return whole;
    std::vector<std::vector<double>> partial(whole.size());
    for (std::size_t group = 0; group < groups; ++group) {
        std::vector<double> means(outcomes.settings);
        for (std::size_t i = 0; i < means.size(); ++i) {
            means[i] = mean_of(without_group<double>(outcomes.of(i), group, groups));
        }
        const std::vector<Estimate> estimates = estimate(means);
        for (std::size_t i = 0; i < whole.size(); ++i) partial[i].push_back(estimates[i].value);
    }
    for (std::size_t i = 0; i < whole.size(); ++i) {
        auto& [value, low, high] = whole[i];
        if (std::isnan(value)) continue;
        const double margin = jackknife_margin(partial[i], alpha);
        low = std::max(0.0, value - std::hypot(value - low, margin));
        high = std::min(1.0, value + std::hypot(high - value, margin));
    }
    return whole;
}

Levels bins_of(std::span<const double> values) {
    const auto count = static_cast<double>(values.size());
    const double wanted = std::max(2.0, std::floor(std::sqrt(count)));
    std::vector<std::uint32_t> bins;
    for (const double position : rank(values).of) {
        bins.push_back(static_cast<std::uint32_t>((position - 0.5) / count * wanted));
    }
    // Ties can leave bins empty.
    std::vector<std::uint32_t> used = bins;
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (std::uint32_t& bin : bins) bin = std::ranges::lower_bound(used, bin) - used.begin();
    return {std::move(bins), used.size()};
}

Estimate first_order_index(std::span<const double> outcomes, const Levels& bins, double alpha) {
    const std::vector<double> y = centred(outcomes);
    return jackknife(y.size(), alpha, [&](Points points) {
        std::vector<double> sums(bins.count);
        std::vector<double> sizes(bins.count);
        double squares = 0;
        for (const std::size_t point : points) {
            sums[bins.of[point]] += y[point];
            ++sizes[bins.of[point]];
            squares += y[point] * y[point];
        }
        const auto n = static_cast<double>(points.size());
        const double sum = std::accumulate(sums.begin(), sums.end(), 0.0);
        double within = squares;
        double degrees = n;
        for (std::size_t bin = 0; bin < bins.count; ++bin) {
            if (sizes[bin] == 0) continue;
            within -= sums[bin] * sums[bin] / sizes[bin];
            --degrees;
        }
        return 1 - (within / degrees) / ((squares - sum * sum / n) / (n - 1));
    });
}

}  // namespace sbstlab::stats
