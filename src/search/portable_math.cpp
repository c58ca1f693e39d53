#include "search/portable_math.hpp"

#include <algorithm>
#include <cmath>

namespace sbstlab::portable {
namespace {

/// e^x as a power of two, and what e^x has beyond that. |x| is held to 700.
std::pair<double, double> split_exp(double x) {
    constexpr auto coefficients = series<14>(1, [](double k) { return 1 / (k + 1); });
    // ln 2 in two parts, of which the first has so few bits that its multiples are exact.
    constexpr double coarse = 0x1.62e42feep-1;
    constexpr double fine = 0x1.a39ef35793c76p-33;
    x = std::clamp(x, -700.0, 700.0);
    const double shifted = x * std::numbers::log2e + rounder;
    const double doublings = shifted - rounder;
    const double rest = (x - doublings * coarse) - doublings * fine;
    const auto power = std::bit_cast<double>((std::bit_cast<std::uint64_t>(shifted) + 1023) << 52);
    return {power, power * (rest * polynomial(coefficients, rest))};
}

}  // namespace

double exp(double x) {
    const auto [power, beyond] = split_exp(x);
    return x > -700 ? beyond + power : 0;
}

double expm1(double x) {
    const auto [power, beyond] = split_exp(x);
    return beyond + (power - 1);
}

double log(double x) {
    constexpr auto twice_artanh = series<12>(2, [](double k) { return (2 * k - 1) / (2 * k + 1); });
    // x = 2^doublings * rest, with rest from the root of 1/2 to that of 2.
    const auto bits = std::bit_cast<std::int64_t>(x);
    const auto doublings = (bits - std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2)) >> 52;
    const auto rest = std::bit_cast<double>(bits - (doublings << 52));
    const double ratio = (rest - 1) / (rest + 1);
    return static_cast<double>(doublings) * std::numbers::ln2 +
           ratio * polynomial(twice_artanh, ratio * ratio);
}

double asin(double x) {
    constexpr auto coefficients =
        series<24>(1, [](double k) { return (2 * k - 1) * (2 * k - 1) / (2 * k * (2 * k + 1)); });
    if (x > 0.5) return std::numbers::pi / 2 - 2 * asin(std::sqrt((1 - x) / 2));
    return x * polynomial(coefficients, x * x);
}

/// Marsaglia's polar method.
double normal(Random& random) {
    for (;;) {
        const double x = 2 * random.unit() - 1;
        const double y = 2 * random.unit() - 1;
        const double square = x * x + y * y;
        if (square > 0 && square < 1) return x * std::sqrt(-2 * log(square) / square);
    }
}

}  // namespace sbstlab::portable
