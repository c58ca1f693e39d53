#include "stats/correlation.hpp"

#include <algorithm>
#include <cmath>

#include "stats/distributions.hpp"

namespace sbstlab::stats {
namespace {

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

TestResult spearman(std::span<const double> x, std::span<const double> y) {
    return pearson(rank(x).of, rank(y).of);
}

double slope(std::span<const double> x, std::span<const double> y) {
    return centred_product(x, y) / centred_product(x, x);
}

}  // namespace sbstlab::stats
