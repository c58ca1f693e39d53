// An optimization method of your own. optimization.yaml runs it.
#include "optimization/optimizer.hpp"

namespace {

using namespace sbstlab;

struct Options {
    std::int64_t population = 50;
    double weight = 0.5;
    double crossover_rate = 0.9;

    void declare(Declaration& d) {
        d.integer("population", population, 4, 1e6, "Points in a generation");
        d.real("weight", weight, 0, 2, "Share of a difference that is added");
        d.real("crossover_rate", crossover_rate, 0, 1, "Chance that a coordinate changes");
    }
};

/// Three members that differ from each other and from `own`.
std::array<std::size_t, 3> draw_others(std::size_t own, std::size_t count, Random& random) {
    std::array others{own, own, own};
    for (std::size_t& other : others) {
        std::size_t drawn = own;
        while (std::ranges::count(others, drawn) > 0) drawn = random.below(count);
        other = drawn;
    }
    return others;
}

void evolve(Landscape& landscape, const Options& options, Random& random) {
    const std::size_t count = options.population;
    const std::size_t size = landscape.dimensions();
    std::vector<double> points(count * size);
    std::vector<double> costs(count);
    landscape.randomise(points, random);
    // The landscape keeps the budget, the best point and the curve.
    if (!landscape.evaluate(points, costs)) return;
    while (landscape.next_generation()) {
        std::vector<double> trials = points;
        std::vector<double> trial_costs(count);
        for (std::size_t i = 0; i < count; ++i) {
            const auto [a, b, c] = draw_others(i, count, random);
            const std::size_t certain = random.below(size);
            for (std::size_t j = 0; j < size; ++j) {
                if (j != certain && !random.chance(options.crossover_rate)) continue;
                const double difference = points[b * size + j] - points[c * size + j];
                trials[i * size + j] =
                    landscape.bounds()[j].clamp(points[a * size + j] + options.weight * difference);
            }
        }
        if (!landscape.evaluate(trials, trial_costs)) return;
        for (std::size_t i = 0; i < count; ++i) {
            if (trial_costs[i] > costs[i]) continue;
            costs[i] = trial_costs[i];
            std::copy_n(&trials[i * size], size, &points[i * size]);
        }
    }
}

const Registration registration = optimization::register_optimizer(
    {"differential-evolution", "Adds the difference of two points to a third (rand/1/bin)",
     "Storn and Price (1997)", __FILE__},
    evolve);

}  // namespace
