#pragma once

#include <array>
#include <numbers>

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

double exp(double x);
double expm1(double x);
/// For a positive x that is not subnormal.
double log(double x);
/// For x from 0 to 1.
double asin(double x);

/// A draw from the standard normal distribution.
double normal(Random& random);

}  // namespace sbstlab::portable
