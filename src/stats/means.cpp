#include "stats/means.hpp"

#include <cmath>

#include "stats/distributions.hpp"

namespace sbstlab::stats {
namespace {

double standardized(const Sample& x, const Sample& y, double variance) {
    return variance > 0 ? (x.mean() - y.mean()) / std::sqrt(variance) : undefined;
}

}  // namespace

TestResult z_test(const Sample& x, const Sample& y, Alternative alternative) {
    const double z = standardized(x, y, x.variance_of_mean() + y.variance_of_mean());
    return {z, normal_p(z, alternative)};
}

TestResult pooled_z_test(const Sample& x, const Sample& y, Alternative alternative) {
    const auto n = static_cast<double>(x.size());
    const auto m = static_cast<double>(y.size());
    const double pooled = ((n - 1) * x.variance() + (m - 1) * y.variance()) / (n + m - 2);
    const double z = standardized(x, y, pooled * (1 / n + 1 / m));
    return {z, normal_p(z, alternative)};
}

TestResult welch_test(const Sample& x, const Sample& y, Alternative alternative) {
    const double t = standardized(x, y, x.variance_of_mean() + y.variance_of_mean());
    const double from_x = x.variance_of_mean();
    const double from_y = y.variance_of_mean();
    const double degrees =
        (from_x + from_y) * (from_x + from_y) /
        (from_x * from_x / (x.size() - 1.0) + from_y * from_y / (y.size() - 1.0));
    return {t, student_p(t, degrees, alternative), degrees};
}

std::vector<double> paired_changes(std::span<const double> x, std::span<const double> y,
                                   bool relative) {
    const double base = mean_of(y);
    const double ratio = mean_of(x) / base;
    std::vector<double> changes(x.size());
    for (std::size_t i = 0; i < x.size(); ++i) {
        changes[i] =
            relative ? (x[i] - base - ratio * (y[i] - base)) / std::abs(base) : x[i] - y[i];
    }
    return changes;
}

double detectable_shift(const Estimate& estimate, double alpha) {
    const double margin = (estimate.high - estimate.low) / 2;
    if (std::isinf(margin)) return undefined;
    return margin * (1 + normal_critical(0.2) / normal_critical(alpha / 2));
}

}  // namespace sbstlab::stats
