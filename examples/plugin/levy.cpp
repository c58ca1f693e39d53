// An objective function of your own. optimization.yaml minimises it.
#include "optimization/objective.hpp"
#include "search/portable_math.hpp"

namespace {

using namespace sbstlab;

/// std::sin would do too, but its last bits differ between CPUs, and so would the runs.
double levy(std::span<const double> x) {
    const auto w = [&](std::size_t i) { return (x[i] - 1) / 4; };
    double sum = portable::sin_pi_squared(w(0));
    for (std::size_t i = 0; i + 1 < x.size(); ++i) {
        sum += w(i) * w(i) * (1 + 10 * portable::sin_pi_squared(w(i) + std::numbers::inv_pi));
    }
    const double last = w(x.size() - 1);
    return sum + last * last * (1 + portable::sin_pi_squared(2 * last));
}

const optimization::ObjectiveRegistration registration({.name = "levy",
                                                        .summary = "Many minima around one",
                                                        .value = levy,
                                                        .bounds = {{-10, 10}},
                                                        .optimum = 0,
                                                        .optimum_at = 1});

}  // namespace
