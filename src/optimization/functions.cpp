// The benchmark functions. Each has its least value, 0, at the origin, except Rosenbrock's.
#include <cmath>

#include "optimization/objective.hpp"
#include "search/portable_math.hpp"

namespace sbstlab::optimization {
namespace {

using Point = std::span<const double>;

SBSTLAB_CLONED double sphere(Point x) { return dot(x.data(), x.data(), x.size()); }

SBSTLAB_CLONED double schwefel_2_22(Point x) {
    const auto sizes = [&](Chunk at) SBSTLAB_INLINE { return magnitude(at(x.data())); };
    return sum_of(x.size(), sizes) + product_of(x.size(), sizes);
}

/// 10 - 10 cos(2πx) is 20 sin²(πx).
SBSTLAB_CLONED double rastrigin(Point x) {
    return sum_of(x.size(), [&](Chunk at) SBSTLAB_INLINE {
        return squared(at(x.data())) + 20 * portable::sin_pi_squared(at(x.data()));
    });
}

/// Turns of the cosine for each unit of a coordinate.
std::vector<double> griewank_frequencies() {
    std::vector<double> frequencies(most_dimensions);
    for (std::size_t i = 0; i < frequencies.size(); ++i) {
        frequencies[i] = 1 / (2 * std::numbers::pi * std::sqrt(i + 1));
    }
    return frequencies;
}

SBSTLAB_CLONED double griewank(Point x) {
    static const std::vector<double> frequencies = griewank_frequencies();
    const double cosines = product_of(x.size(), [&](Chunk at) SBSTLAB_INLINE {
        return 1 - 2 * portable::sin_pi_squared(at(x.data()) * at(frequencies.data()));
    });
    return dot(x.data(), x.data(), x.size()) / 4000 + (1 - cosines);
}

/// Each of its two terms is written so that it is 0 at the origin.
SBSTLAB_CLONED double ackley(Point x) {
    const auto size = static_cast<double>(x.size());
    const double sines = sum_of(
        x.size(), [&](Chunk at) SBSTLAB_INLINE { return portable::sin_pi_squared(at(x.data())); });
    const double radius = std::sqrt(dot(x.data(), x.data(), x.size()) / size);
    return 0 - 20 * portable::expm1(-0.2 * radius) -
           std::numbers::e * portable::expm1(-2 * sines / size);
}

SBSTLAB_CLONED double rosenbrock(Point x) {
    return sum_of(x.size() - 1, [&](Chunk at) SBSTLAB_INLINE {
        const Lanes here = at(x.data());
        return 100 * squared(at(x.data() + 1) - squared(here)) + squared(here - 1);
    });
}

ObjectiveRegistration benchmark(const char* name, const char* summary, double (*value)(Point),
                                double reach, double optimum_at = 0,
                                std::int64_t least_dimensions = 1) {
    return ObjectiveRegistration(
        {name, summary, value, {{-reach, reach}}, 0, optimum_at, least_dimensions});
}

[[maybe_unused]] const std::array benchmarks{
    benchmark("sphere", "The sum of squares; one minimum", sphere, 100),
    benchmark("schwefel-2-22", "The sum and product of magnitudes; one minimum", schwefel_2_22, 10),
    benchmark("rastrigin", "A bowl with a minimum near each whole point", rastrigin, 5.12),
    benchmark("griewank", "A wide bowl with fine ripples", griewank, 600),
    benchmark("ackley", "A rippled plateau with one deep funnel", ackley, 32),
    benchmark("rosenbrock", "A narrow, curved valley", rosenbrock, 30, 1, 2),
};

}  // namespace
}  // namespace sbstlab::optimization
