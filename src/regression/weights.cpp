#include "regression/weights.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "search/portable_math.hpp"

namespace sbstlab::suites {
namespace {

/// The scale is a power of ten times a multiple of 1 to 16, so that decimals and small fractions
/// stay exact. Any row's sum fits a double, and a 64-bit key beside a rank.
Weights as_whole_numbers(const std::vector<double>& shares, std::size_t tests) {
    const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
    const double room = std::ldexp(1, std::min<int>(48, 61 - std::bit_width(tests)));
    double scale = 720720;
    while (sum * scale * 10 < room && scale < 1e300) scale *= 10;
    while (sum * scale > room) scale /= 10;
    Weights weights(shares.size());
    std::ranges::transform(shares, weights.begin(), [&](double share) {
        return std::max<std::int64_t>(std::llround(share * scale), share > 0 ? 1 : 0);
    });
    return weights;
}

}  // namespace

Weights weights_of(const Matrix& matrix, Weighting weighting,
                   const std::map<UnitId, double>& supplied) {
    if (weighting == Weighting::uniform) return {};
    const auto counts = matrix.tests_per_column();
    const auto tests = static_cast<double>(matrix.tests());
    std::vector<double> shares(counts.size());
    for (std::size_t column = 0; column < counts.size(); ++column) {
        if (weighting == Weighting::inverse) {
            shares[column] = 1.0 / counts[column];
        } else if (weighting == Weighting::complement) {
            shares[column] = tests - counts[column];
        } else if (weighting == Weighting::log) {
            shares[column] = portable::log(tests / counts[column]) * std::numbers::log2e;
        } else if (const auto found = supplied.find(matrix.ids()[column]);
                   found != supplied.end()) {
            shares[column] = found->second;
        }
    }
    return as_whole_numbers(shares, matrix.tests());
}

}  // namespace sbstlab::suites
