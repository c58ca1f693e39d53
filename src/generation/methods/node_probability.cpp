#include "generation/genetic.hpp"
#include "generation/traversal.hpp"

namespace sbstlab::generation {
namespace {

struct NodeProbabilityOptions {
    enum class Infeasible { known, uncovered };
    enum class Combine { product, sum };

    Infeasible infeasible = Infeasible::known;
    Combine combine = Combine::product;
    TraditionalOptions ga;

    void declare(Declaration& d) {
        d.choice("infeasible", infeasible, {"known", "uncovered"},
                 "The targets that weigh the nodes: those not known to be feasible, or those not "
                 "covered so far, as always where there are no others");
        d.choice("combine", combine, {"product", "sum"},
                 "The traversal degree T multiplies the fitness by 1 + T, or is added to it");
        ga.declare(d);
    }
};

void generate_by_node_probability(const Task& task, const NodeProbabilityOptions& options) {
    std::vector infeasible(task.search.uncovered().begin(), task.search.uncovered().end());
    const auto is_feasible = [&](std::size_t target) { return task.search.is_feasible(target); };
    if (options.infeasible == NodeProbabilityOptions::Infeasible::known &&
        !std::ranges::all_of(infeasible, is_feasible)) {
        std::erase_if(infeasible, is_feasible);
    }
    Traversal traversal(task.search.version(), std::move(infeasible));
    traversal.prepare(task.search);
    const Fitness traditional = traditional_fitness(options.ga.approach);
    const bool multiplies = options.combine == NodeProbabilityOptions::Combine::product;
    const auto fitness = [&](const Search& search, std::span<double> scores) {
        traditional(search, scores);
        for (std::size_t i = 0; i < scores.size(); ++i) {
            scores[i] += traversal.degree(search, i) * (multiplies ? scores[i] : 1);
        }
    };
    evolve(task, options.ga.genetic, fitness, {.aimed = [&] { traversal.prepare(task.search); }});
}

const Registration node_probability_method = register_generator(
    {"node-probability",
     "The traditional GA, which also rewards passing nodes that infeasible targets often hold",
     "Xia et al., a rival of Qian, Song, Yu, Cheng and Sun", __FILE__},
    generate_by_node_probability);

}  // namespace
}  // namespace sbstlab::generation
