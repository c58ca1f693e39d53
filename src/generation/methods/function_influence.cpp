#include "generation/closeness.hpp"
#include "generation/genetic.hpp"
#include "generation/influence_fitness.hpp"

namespace sbstlab::generation {
namespace {

struct FunctionInfluenceOptions {
    InfluenceFitnessOptions fitness;
    GeneticOptions genetic{.reuse = {.reuse = ReuseOptions::Reuse::mate}};

    void declare(Declaration& d) {
        fitness.declare(d);
        genetic.declare(d);
    }
};

/// Algorithm 4: reuse, then evolve with function influence as the fitness.
void generate_by_influence(const Task& task, const FunctionInfluenceOptions& options) {
    const Version& version = task.search.version();
    const AnalysisOptions& readings = options.genetic.reuse.analysis;
    const auto calls = task.subject->call_analysis(*task.run, readings.repeat);
    InfluenceFitness influence(
        version.description(),
        function_influences(
            calls->calls, readings.level, call_graph(version.description().functions),
            compare_versions(*task.subject, *calls, readings), options.fitness.influence),
        options.fitness);
    if (options.fitness.ftr == InfluenceFitnessOptions::Ftr::function)
        task.search.observe_keywords();
    evolve(task, options.genetic, [&](const Search& search, std::span<double> fitness) {
        matched_shares(search.misses(), search.aim().farthest_level, fitness);
        influence.score(search.features(), search.aimed_function(), fitness);
    });
}

const Registration function_influence_method = register_generator(
    {.name = "function-influence",
     .summary =
         "Reuses the previous version's tests, then evolves towards critical and changed functions",
     .citation = "Qian, Song, Yu, Cheng and Sun, Test case reuse and generation between similar "
                 "programs using function influence",
     .source = __FILE__,

     .compares_versions = true},
    generate_by_influence);

}  // namespace
}  // namespace sbstlab::generation
