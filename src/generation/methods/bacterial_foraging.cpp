#include "generation/genetic.hpp"
#include "generation/target_landscape.hpp"
#include "search/bacteria.hpp"

namespace sbstlab::generation {
namespace {

struct ForagingOptions {
    /// The step shrinks to 1 within the usual patience.
    BacteriaOptions bacteria{
        .population = 100, .chemotaxis = 5, .reproductions = 4, .last_step = 1e-20};
    ApproachOptions approach;
    std::int64_t patience = usual_patience;

    void declare(Declaration& d) {
        bacteria.declare(d);
        approach.declare(d);
        declare_patience(d, patience);
    }
};

void generate_by_foraging(const Task& task, const ForagingOptions& options) {
    const auto cost = [fitness = traditional_fitness(options.approach)](const Search& search,
                                                                        std::span<double> costs) {
        fitness(search, costs);
        for (double& value : costs) value = -value;
    };
    minimise_for_each_target(task.search, options.patience, {cost}, [&](Landscape& landscape) {
        minimise_by_bacteria(landscape, options.bacteria, task.random);
    });
}

const Registration foraging_method = register_generator(
    {"bacterial-foraging", bacteria_summary, bacteria_citation, __FILE__}, generate_by_foraging);

}  // namespace
}  // namespace sbstlab::generation
