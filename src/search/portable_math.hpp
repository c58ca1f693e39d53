#pragma once

#include <array>
#include <numbers>
#include <type_traits>

#include "core/random.hpp"
#include "search/lanes.hpp"

/// Functions made of + - * / and square roots alone, which every CPU rounds alike. Those of libm
/// differ in their last bits between CPUs and versions. A Real is a double or Lanes.
namespace sbstlab::portable {

/// Adding this rounds a number below 2^51 to a whole one, which the low bits then hold.
inline constexpr double rounder = 0x1.8p52;

/// The series whose coefficient k is the one before times ratio(k).
template <std::size_t Terms>
constexpr std::array<double, Terms> series(double first, double (*ratio)(double)) {
    std::array<double, Terms> coefficients{first};
    for (std::size_t k = 1; k < Terms; ++k) coefficients[k] = coefficients[k - 1] * ratio(k);
    return coefficients;
}

/// Even and odd powers are summed apart, which halves the wait for each operation.
template <class Real, std::size_t Terms>
SBSTLAB_INLINE inline Real polynomial(const std::array<double, Terms>& coefficients, Real x) {
    static_assert(Terms % 2 == 0);
    const Real square = x * x;
    Real even = Real{} + coefficients[Terms - 2];
    Real odd = Real{} + coefficients[Terms - 1];
#pragma GCC unroll 16
    for (std::size_t k = Terms - 2; k > 0; k -= 2) {
        even = even * square + coefficients[k - 2];
        odd = odd * square + coefficients[k - 1];
    }
    return even + x * odd;
}

/// sin²(πx), for |x| below 2^51. Near a whole x it keeps the digits that 1 - cos(2πx) loses.
template <class Real>
SBSTLAB_INLINE inline Real sin_pi_squared(Real x) {
    constexpr auto coefficients = series<12>(std::numbers::pi, [](double k) {
        return -std::numbers::pi * std::numbers::pi / (2 * k * (2 * k + 1));
    });
    const Real rest = x - ((x + rounder) - rounder);
    const Real sine = rest * polynomial(coefficients, rest * rest);
    return sine * sine;
}

/// e^x - 1, for |x| up to 700. `plus_one` gets e^x.
template <class Real>
SBSTLAB_INLINE inline Real bounded_expm1(Real x, Real* plus_one = nullptr) {
    using Bits = std::conditional_t<std::is_same_v<Real, double>, std::uint64_t, LaneBits>;
    constexpr auto coefficients = series<14>(1, [](double k) { return 1 / (k + 1); });
    // ln 2 in two parts, of which the first has so few bits that its multiples are exact.
    constexpr double coarse = 0x1.62e42feep-1;
    constexpr double fine = 0x1.a39ef35793c76p-33;
    const Real shifted = x * std::numbers::log2e + rounder;
    const Real doublings = shifted - rounder;
    const Real rest = (x - doublings * coarse) - doublings * fine;
    const auto power = __builtin_bit_cast(Real, (__builtin_bit_cast(Bits, shifted) + 1023) << 52);
    const Real beyond = power * (rest * polynomial(coefficients, rest));
    if (plus_one != nullptr) *plus_one = beyond + power;
    return beyond + (power - 1);
}

double exp(double x);
double expm1(double x);
/// For a positive x that is not subnormal.
double log(double x);
/// For x from 0 to 1.
double asin(double x);

/// A draw from the standard normal distribution.
double normal(Random& random);

}  // namespace sbstlab::portable
