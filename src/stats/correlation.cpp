#include "stats/correlation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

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

double transformed_error(std::size_t points, Coefficient coefficient) {
    if (points < 4) return undefined;
    return std::sqrt((coefficient == Coefficient::spearman ? 1.06 : 1) / (points - 3.0));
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
    const double centre = mean_of(fixed) * mean_of(moving) * static_cast<double>(x.size());
    const auto strength = [&] {
        return std::abs(std::inner_product(fixed.begin(), fixed.end(), moving.begin(), -centre));
    };
    const double observed = strength();
    double orders = 0;
    double as_extreme = 0;
    std::ranges::sort(moving);
    do {
        ++orders;
        if (strength() >= observed) ++as_extreme;
    } while (std::ranges::next_permutation(moving).found);
    return {result.statistic, as_extreme / orders, undefined, true};
}

TestResult correlate(std::span<const double> x, std::span<const double> y,
                     Coefficient coefficient) {
    return coefficient == Coefficient::pearson ? pearson(x, y) : spearman(x, y);
}

Estimate correlation_interval(double value, std::size_t points, Coefficient coefficient,
                              double alpha) {
    if (!(std::abs(value) < 1)) return {value};
    const double margin = normal_critical(alpha / 2) * transformed_error(points, coefficient);
    return {value, std::tanh(std::atanh(value) - margin), std::tanh(std::atanh(value) + margin)};
}

double detectable_correlation(std::size_t points, Coefficient coefficient, double alpha) {
    return std::tanh((normal_critical(alpha / 2) + normal_critical(0.2)) *
                     transformed_error(points, coefficient));
}

double slope(std::span<const double> x, std::span<const double> y) {
    return centred_product(x, y) / centred_product(x, x);
}

}  // namespace sbstlab::stats
