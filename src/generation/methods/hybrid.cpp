#include "generation/hybrid/campaign.hpp"

namespace sbstlab::generation {
namespace {

/// While the main campaign is stale, short ones start from scratch beside it. They reach the same
/// outcomes with other inputs, from which the rest may be nearer.
void generate_by_hybrid(const Task& task, const HybridOptions& options) {
    const GenomeView view(task.search.version().inputs());
    Pacing pacing(task.search, options.generation_size);
    Campaign main(task, view, pacing, options, nullptr);
    execute_known_tests(task, options.reuse, [&](const Word* genome, std::size_t execution) {
        main.frontier().absorb(genome, execution);
    });
    std::optional<Campaign> scout;
    double scouts_credit = 0;
    while (!main.frontier().is_over()) {
        const std::int64_t before = task.search.evaluations();
        const bool scouts = scouts_credit > 0;
        if (scouts && (!scout || scout->is_stale()))
            scout.emplace(task, view, pacing, options, &main);
        (scouts ? *scout : main).play_round();
        const auto spent = static_cast<double>(task.search.evaluations() - before);
        if (scouts || main.is_stale())
            scouts_credit += spent * (options.restart_share - (scouts ? 1 : 0));
    }
}

const Registration hybrid_method = register_generator(
    {"hybrid", "Solves each comparison from its operands, and mutates a corpus for the rest",
     "Ours", __FILE__},
    generate_by_hybrid);

}  // namespace
}  // namespace sbstlab::generation
