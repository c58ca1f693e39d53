#include "generation/closeness.hpp"
#include "generation/genetic.hpp"

namespace sbstlab::generation {
namespace {

struct GaOptions {
    GeneticOptions genetic;
    Normalise normalise = Normalise::exponential;

    void declare(Declaration& d) {
        genetic.declare(d);
        d.choice("normalise", normalise, {"exponential", "ratio"},
                 "A branch distance d counts as 1.001^-d or as 1/(1+d)");
    }
};

void generate_by_approach(const Task& task, const GaOptions& options) {
    evolve(task, options.genetic, [&](const Search& search, std::span<double> fitness) {
        approach_fitness(search.misses(), search.aim().farthest_level, options.normalise, fitness);
    });
}

const Registration ga_method = register_generator(
    {"ga", "The traditional genetic algorithm on approach level and branch distance",
     "The baseline of Qian, Song, Yu, Cheng and Sun", __FILE__},
    generate_by_approach);

}  // namespace
}  // namespace sbstlab::generation
