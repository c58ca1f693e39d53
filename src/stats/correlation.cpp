#include "stats/correlation.hpp"

#include <algorithm>
#include <cmath>

#include "stats/distributions.hpp"

namespace sbstlab::stats {
namespace {

constexpr std::size_t most_exact_points = 9;

double centred_product(std::span<const double> x, std::span<const double> y) {
    const double mean_x = mean_of(x);
    const double mean_y = mean_of(y);
    double sum = 0;
    for (std::size_t i = 0; i < x.size(); ++i) sum += (x[i] - mean_x) * (y[i] - mean_y);
    return sum;
}

}  // namespace

TestResult pearson(std::span<const double> x, std::span<const double> y) {
    const double scale = std::sqrt(centred_product(x, x) * centred_product(y, y));
    if (!(scale > 0)) return {};
    const double r = std::clamp(centred_product(x, y) / scale, -1.0, 1.0);
    const double degrees = static_cast<double>(x.size()) - 2;
    const double t = r * std::sqrt(degrees / (1 - r * r));
    return {r, student_p(t, degrees, Alternative::two_sided), degrees};
}

TestResult spearman(std::span<const double> x, std::span<const double> y, bool exact_if_small) {
    const std::vector<double> fixed = rank(x).of;
    std::vector<double> moving = rank(y).of;
    const TestResult result = pearson(fixed, moving);
    if (!exact_if_small || x.size() > most_exact_points || std::isnan(result.statistic))
        return result;
    // Ranks are halves, so these sums are exact.
    const double observed = std::abs(centred_product(fixed, moving));
    double orders = 0;
    double as_extreme = 0;
    std::ranges::sort(moving);
    do {
        ++orders;
        if (std::abs(centred_product(fixed, moving)) >= observed) ++as_extreme;
    } while (std::ranges::next_permutation(moving).found);
    return {result.statistic, as_extreme / orders, undefined, true};
}

double slope(std::span<const double> x, std::span<const double> y) {
    return centred_product(x, y) / centred_product(x, x);
}

}  // namespace sbstlab::stats
