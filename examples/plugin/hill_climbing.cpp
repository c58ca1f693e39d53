// A generation method of your own. generation.yaml runs it.
#include <algorithm>

#include "generation/generator.hpp"

namespace {

using namespace sbstlab;

struct Options {
    std::int64_t neighbours = 20;
    std::int64_t patience = 10;

    void declare(Declaration& d) {
        d.integer("neighbours", neighbours, 1, 1e6, "Inputs tried in a generation");
        d.integer("patience", patience, 1, 1e9, "Generations without progress before a restart");
    }
};

/// Moves one gene up or down by a power of two.
void nudge(const GenomeLayout& layout, Word* genome, Random& random) {
    if (layout.genes().empty()) return;
    const PackedGene& gene = layout.genes()[random.below(layout.genes().size())];
    const Word value = gene.get(genome);
    const Word step = Word{1} << random.below(gene.bits());
    gene.set(genome, random.chance(0.5) ? value + std::min(step, gene.last - value)
                                        : value - std::min(step, value));
}

void climb(const generation::Task& task, const Options& options) {
    generation::Search& search = task.search;
    const GenomeLayout& layout = search.version().inputs().layout;
    const std::size_t width = layout.width();
    std::vector<Word> here(width);
    std::vector<Word> tried(options.neighbours * width);
    std::uint64_t closest = 0;
    std::int64_t stale = options.patience;
    do {
        if (search.should_aim_anew() || stale >= options.patience) {
            search.aim_at_next();
            layout.randomise(here, task.random);
            closest = UINT64_MAX;
            stale = 0;
        }
        for (std::size_t at = 0; at < tried.size(); at += width) {
            std::ranges::copy(here, &tried[at]);
            nudge(layout, &tried[at], task.random);
        }
        // The search keeps the budget, and archives whatever covers a new target.
        if (!search.execute(tried)) return;

        // A miss is an approach level and a branch distance in one number. Less is closer.
        const auto misses = search.misses();
        const std::size_t best = std::ranges::min_element(misses) - misses.begin();
        stale = misses[best] < closest ? 0 : stale + 1;
        if (misses[best] <= closest) std::copy_n(&tried[best * width], width, here.begin());
        closest = std::min(closest, misses[best]);
    } while (search.next_generation());
}

const Registration registration = generation::register_generator(
    {"hill-climbing", "Moves to the best of some neighbours, and restarts when stuck", "",
     __FILE__},
    climb);

}  // namespace
