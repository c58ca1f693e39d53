#include "generation/genetic.hpp"

namespace sbstlab::generation {
namespace {

void generate_by_approach(const Task& task, const TraditionalOptions& options) {
    evolve(task, options.genetic, traditional_fitness(options.approach));
}

const Registration ga_method = register_generator(
    {"ga", "The traditional genetic algorithm on approach level and branch distance",
     "The baseline of Qian, Song, Yu, Cheng and Sun", __FILE__},
    generate_by_approach);

}  // namespace
}  // namespace sbstlab::generation
