#include "generation/genetic.hpp"
#include "search/hamming_index.hpp"

namespace sbstlab::generation {
namespace {

struct NegativeSelectionOptions {
    enum class Self { archive, generation };
    enum class Regenerate { random, mutate };

    std::int64_t radius = 1;
    std::int64_t retries = 10;
    Self self = Self::archive;
    Regenerate regenerate = Regenerate::random;
    TraditionalOptions ga;

    void declare(Declaration& d) {
        d.integer("radius", radius, 0, 63,
                  "A candidate within this many bits of the self set fails");
        d.integer("retries", retries, 0, 1000, "Times that it is made again before it may pass");
        d.choice("self", self, {"archive", "generation"},
                 "The self set is the archived tests, or also the candidate's own generation, as "
                 "it always is for the first");
        d.choice("regenerate", regenerate, {"random", "mutate"},
                 "A failed candidate is drawn anew, or one of its genes is");
        ga.declare(d);
    }
};

/// Keeps executions from being spent on inputs that are almost known.
class Censor {
public:
    Censor(const Task& task, const NegativeSelectionOptions& options)
        : task_(task),
          options_(options),
          layout_(task.search.version().inputs().layout),
          archive_(layout_.width(), options.radius),
          siblings_(layout_.width(), options.radius) {}

    void screen(std::span<Word> population) {
        const std::size_t width = layout_.width();
        const auto tests = task_.search.test_genomes();
        for (; indexed_words_ < tests.size(); indexed_words_ += width) {
            archive_.add(&tests[indexed_words_]);
        }
        const bool is_first = task_.search.generation() == 0;
        const bool avoids_siblings =
            is_first || options_.self == NegativeSelectionOptions::Self::generation;
        const std::size_t elite = is_first ? 0 : options_.ga.genetic.evolution.elite();
        if (avoids_siblings) siblings_.clear();
        for (std::size_t i = 0; i * width < population.size(); ++i) {
            Word* const genome = &population[i * width];
            for (std::int64_t tries = 0; i >= elite && tries < options_.retries; ++tries) {
                if (!archive_.has_near(genome) && !(avoids_siblings && siblings_.has_near(genome)))
                    break;
                regenerate(genome);
            }
            if (avoids_siblings) siblings_.add(genome);
        }
    }

private:
    void regenerate(Word* genome) const {
        const auto& genes = layout_.genes();
        if (options_.regenerate == NegativeSelectionOptions::Regenerate::random) {
            layout_.randomise({genome, layout_.width()}, task_.random);
        } else if (!genes.empty()) {
            const PackedGene& gene = genes[task_.random.below(genes.size())];
            gene.set(genome, task_.random.up_to(gene.last));
        }
    }

    const Task& task_;
    const NegativeSelectionOptions& options_;
    const GenomeLayout& layout_;
    HammingIndex archive_;
    HammingIndex siblings_;
    std::size_t indexed_words_ = 0;
};

void generate_by_negative_selection(const Task& task, const NegativeSelectionOptions& options) {
    Censor censor(task, options);
    const Fitness fitness = traditional_fitness(options.ga.approach);
    const auto assess = [&](std::span<Word> population, std::span<double> scores) {
        censor.screen(population);
        if (!task.search.execute(population)) return false;
        fitness(task.search, scores);
        return true;
    };
    evolve(task, options.ga.genetic, fitness, {.assess = assess});
}

const Registration negative_selection_method =
    register_generator({"negative-selection",
                        "The traditional GA, which makes anew any input too like an archived test",
                        "Xia et al., a rival of Qian, Song, Yu, Cheng and Sun", __FILE__},
                       generate_by_negative_selection);

}  // namespace
}  // namespace sbstlab::generation
