#include "optimization/optimizer.hpp"

namespace sbstlab::optimization {
namespace {

struct RandomOptions {
    std::int64_t population = 50;

    void declare(Declaration& d) {
        d.integer("population", population, 1, 1e6, "Points that count as a generation");
    }
};

void minimise_at_random(Landscape& landscape, const RandomOptions& options, Random& random) {
    std::vector<double> points(options.population * landscape.dimensions());
    std::vector<double> costs(options.population);
    do {
        landscape.randomise(points, random);
    } while (landscape.evaluate(points, costs) && landscape.next_generation());
}

const Registration random_optimizer =
    register_optimizer({"random", "Draws every coordinate uniformly from its range", "", __FILE__},
                       minimise_at_random);

}  // namespace
}  // namespace sbstlab::optimization
