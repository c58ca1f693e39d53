#include "stats/distributions.hpp"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/quadrature/trapezoidal.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <numeric>

namespace sbstlab::stats {
namespace {

namespace math = boost::math;
namespace policies = math::policies;

/// An undefined argument gives an undefined result, not an exception.
using Quiet = policies::policy<policies::promote_double<false>,
                               policies::domain_error<policies::ignore_error>,
                               policies::overflow_error<policies::ignore_error>>;
using Normal = math::normal_distribution<double, Quiet>;
using Student = math::students_t_distribution<double, Quiet>;

template <class Distribution>
double upper_tail(const Distribution& distribution, double statistic) {
    if (std::isinf(statistic)) return statistic > 0 ? 0 : 1;
    return std::isnan(statistic) ? undefined : cdf(complement(distribution, statistic));
}

template <class Distribution>
double symmetric_p(const Distribution& distribution, double statistic, Alternative alternative) {
    if (alternative == Alternative::two_sided) {
        return 2 * upper_tail(distribution, std::abs(statistic));
    }
    return upper_tail(distribution, alternative == Alternative::greater ? statistic : -statistic);
}

}  // namespace

double normal_p(double z, Alternative alternative) { return symmetric_p(Normal(), z, alternative); }

double student_p(double t, double degrees, Alternative alternative) {
    return degrees > 0 ? symmetric_p(Student(degrees), t, alternative) : undefined;
}

double chi_squared_p(double statistic, double degrees) {
    return upper_tail(math::chi_squared_distribution<double, Quiet>(degrees), statistic);
}

double f_p(double statistic, double numerator_degrees, double denominator_degrees) {
    using F = math::fisher_f_distribution<double, Quiet>;
    return upper_tail(F(numerator_degrees, denominator_degrees), statistic);
}

double discrete_p(std::span<const double> weights, std::size_t observed, Alternative alternative) {
    const double below = std::accumulate(weights.begin(), weights.begin() + observed, 0.0);
    const double above = std::accumulate(weights.begin() + observed + 1, weights.end(), 0.0);
    const double total = below + weights[observed] + above;
    const double less = (below + weights[observed]) / total;
    const double greater = (above + weights[observed]) / total;
    if (alternative == Alternative::two_sided) return std::min(1.0, 2 * std::min(less, greater));
    return alternative == Alternative::less ? less : greater;
}

double normal_critical(double tail) { return quantile(complement(Normal(), tail)); }

double student_critical(double tail, double degrees) {
    if (!(degrees > 0)) return undefined;
    // A report asks for the same one for cell after cell.
    thread_local struct {
        double tail, degrees, value;
    } last{};
    if (last.tail != tail || last.degrees != degrees) {
        last = {tail, degrees, quantile(complement(Student(degrees), tail))};
    }
    return last.value;
}

double range_critical(double tail, std::size_t count) {
    const Normal normal;
    const auto k = static_cast<double>(count);
    return root_between(0, 20, [&](double range) {
        const auto with_largest_at = [&](double z) {
            return k * pdf(normal, z) * std::pow(cdf(normal, z) - cdf(normal, z - range), k - 1);
        };
        return math::quadrature::trapezoidal(with_largest_at, -9.0, 9.0) - (1 - tail);
    });
}

double beta_quantile(double share, double a, double b) {
    return math::ibeta_inv(a, b, share, Quiet());
}

Estimate student_interval(double value, double variance, double degrees, double alpha) {
    if (variance == 0) return {value, value, value};
    const double margin = student_critical(alpha / 2, degrees) * std::sqrt(variance);
    return {value, value - margin, value + margin};
}

double root_between(double low, double high, const std::function<double(double)>& function) {
    std::uintmax_t steps = 100;
    const auto bracket = math::tools::toms748_solve(function, low, high,
                                                    math::tools::eps_tolerance<double>(44), steps);
    return (bracket.first + bracket.second) / 2;
}

}  // namespace sbstlab::stats
