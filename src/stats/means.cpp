#include "stats/means.hpp"

#include <cmath>

#include "stats/distributions.hpp"

namespace sbstlab::stats {
namespace {

double standardized(const Sample& x, const Sample& y, double variance) {
    return variance > 0 ? (x.mean() - y.mean()) / std::sqrt(variance) : undefined;
}

/// Of the sum of two variances that come from x and y.
double satterthwaite_degrees(const Sample& x, double from_x, const Sample& y, double from_y) {
    return (from_x + from_y) * (from_x + from_y) /
           (from_x * from_x / (x.size() - 1.0) + from_y * from_y / (y.size() - 1.0));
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
    const double degrees = satterthwaite_degrees(x, x.variance_of_mean(), y, y.variance_of_mean());
    return {t, student_p(t, degrees, alternative), degrees};
}

Estimate mean_difference(const Sample& x, const Sample& y, double alpha) {
    const double from_x = x.variance_of_mean();
    const double from_y = y.variance_of_mean();
    return student_interval(x.mean() - y.mean(), from_x + from_y,
                            satterthwaite_degrees(x, from_x, y, from_y), alpha);
}

Estimate relative_difference(const Sample& x, const Sample& y, double alpha) {
    if (y.mean() == 0) return {};
    const double square = y.mean() * y.mean();
    const double from_x = x.variance_of_mean() / square;
    const double from_y = y.variance_of_mean() * x.mean() * x.mean() / (square * square);
    return student_interval((x.mean() - y.mean()) / std::abs(y.mean()), from_x + from_y,
                            satterthwaite_degrees(x, from_x, y, from_y), alpha);
}

double detectable_shift(const Estimate& estimate, double alpha) {
    const double margin = (estimate.high - estimate.low) / 2;
    return margin * (1 + normal_critical(0.2) / normal_critical(alpha / 2));
}

}  // namespace sbstlab::stats
