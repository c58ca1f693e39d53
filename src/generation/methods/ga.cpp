#include "generation/closeness.hpp"
#include "generation/genetic.hpp"

namespace sbstlab::generation {
namespace {

struct GaOptions {
    GeneticOptions genetic;
    ApproachOptions approach;

    void declare(Declaration& d) {
        genetic.declare(d);
        approach.declare(d);
    }
};

void generate_by_approach(const Task& task, const GaOptions& options) {
    evolve(task, options.genetic, [&](const Search& search, std::span<double> fitness) {
        approach_fitness(search.misses(), search.aim().farthest_level, options.approach, fitness);
    });
}

const Registration ga_method = register_generator(
    {"ga", "The traditional genetic algorithm on approach level and branch distance",
     "The baseline of Qian, Song, Yu, Cheng and Sun", __FILE__},
    generate_by_approach);

}  // namespace
}  // namespace sbstlab::generation
