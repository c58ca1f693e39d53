#include "stats/indices.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "stats/distributions.hpp"

namespace sbstlab::stats {
namespace {

constexpr std::size_t jackknife_groups = 32;

using Points = std::span<const std::size_t>;

/// `share` estimates a number from 0 to 1 from some of `count` points.
Estimate jackknife(std::size_t count, double alpha, const std::function<double(Points)>& share) {
    std::vector<std::size_t> points(count);
    std::iota(points.begin(), points.end(), 0);
    const double value = share(points);
    if (!std::isfinite(value)) return {};
    const std::size_t groups = std::min(count, jackknife_groups);
    std::vector<double> partial;
    for (std::size_t group = 0; group < groups; ++group) {
        std::vector<std::size_t> rest = points;
        rest.erase(rest.begin() + group * count / groups,
                   rest.begin() + (group + 1) * count / groups);
        partial.push_back(share(rest));
    }
    const auto within = [](double number) { return std::clamp(number, 0.0, 1.0); };
    if (!std::ranges::all_of(partial, [](double part) { return std::isfinite(part); })) {
        return {within(value), 0, 1};
    }
    const double degrees = groups - 1.0;
    const double variance = Sample(partial).variance_of_mean() * degrees * degrees;
    const Estimate estimate = student_interval(value, variance, degrees, alpha);
    return {within(value), within(estimate.low), within(estimate.high)};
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
