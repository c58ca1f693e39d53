#include "generation/genetic.hpp"

namespace sbstlab::generation {
namespace {

/// `Width` is the words in a genome, or 0 for any number.
template <std::size_t Width>
class Breeding {
public:
    using Gene = Word;

    Breeding(const Task& task, const GeneticOptions& options, const Fitness& fitness,
             const GeneticHooks& hooks, std::vector<Word> old_tests)
        : search_(task.search),
          random_(task.random),
          options_(options),
          fitness_(fitness),
          hooks_(hooks),
          layout_(search_.version().inputs().layout),
          variation_(layout_, options.variation, options.evolution.mutation_rate),
          old_tests_(std::move(old_tests)),
          old_fitness_(old_tests_.size() / layout_.width()),
          mates_(!old_tests_.empty() && options.reuse.mates_with_old_tests()) {
        if (mates_) old_wheel_.set_fitness(old_fitness_);
    }

    void run() {
        EvolutionOptions evolution = options_.evolution;
        evolution.mutation_rate = variation_.individual_rate();
        Evolution(*this, evolution).run(random_);
    }

    std::size_t width() const { return Width == 0 ? layout_.width() : Width; }

    void initialise(std::span<Word> population, Random& random) const {
        layout_.randomise(population, random);
        if (!options_.reuse.starts_from_old_tests()) return;
        const auto places = static_cast<std::size_t>(
            options_.reuse.reuse_rate * static_cast<double>(options_.evolution.population));
        std::copy_n(old_tests_.begin(), std::min(places * width(), old_tests_.size()),
                    population.begin());
    }

    bool evaluate(std::span<Word> population, std::span<double> fitness) {
        if (search_.should_aim_anew() || stale_generations_ >= options_.patience) aim_anew();
        if (!(hooks_.assess ? hooks_.assess(population, fitness) : assess(population, fitness)))
            return false;
        const double best = highest_fitness(fitness);
        stale_generations_ = best > best_ ? 0 : stale_generations_ + 1;
        best_ = std::max(best_, best);
        return search_.next_generation();
    }

    /// Old tests take the place of one parent in some of the pairs.
    void prepare_crossing(Word* children, std::span<const std::uint32_t> pairs, Random& random) {
        if (!mates_) return;
        const auto with_old = pass_trials(pairs.size(), options_.reuse.reuse_rate, trials_, random);
        drawn_.resize(with_old.size());
        old_wheel_.draw(drawn_, random);
        for (std::size_t i = 0; i < with_old.size(); ++i) {
            std::copy_n(&old_tests_[drawn_[i] * width()], width(),
                        children + (2 * pairs[with_old[i]] + 1) * width());
        }
    }

    void cross(Word* first, Word* second, Random& random) const {
        variation_.cross<Width>(first, second, random);
    }
    void mutate(Word* genome, Random& random) const { variation_.mutate(genome, random); }

private:
    bool assess(std::span<const Word> genomes, std::span<double> fitness) {
        if (!search_.execute(genomes)) return false;
        fitness_(search_, fitness);
        return true;
    }

    void aim_anew() {
        const std::size_t before = search_.aimed_target();
        stale_generations_ = 0;
        best_ = -1;
        search_.aim_at_next();
        if (search_.aimed_target() == before) return;
        if (hooks_.aimed) hooks_.aimed();
        if (mates_ && options_.reuse.mates == ReuseOptions::Mates::fit &&
            assess(old_tests_, old_fitness_)) {
            old_wheel_.set_fitness(old_fitness_);
        }
    }

    Search& search_;
    Random& random_;
    const GeneticOptions& options_;
    const Fitness& fitness_;
    const GeneticHooks& hooks_;
    const GenomeLayout& layout_;
    PackedVariation variation_;
    std::vector<Word> old_tests_;
    std::vector<double> old_fitness_;
    bool mates_;
    Roulette old_wheel_;
    std::vector<std::uint32_t> trials_;
    std::vector<std::uint32_t> drawn_;
    double best_ = -1;
    std::int64_t stale_generations_ = 0;
};

}  // namespace

Fitness traditional_fitness(const ApproachOptions& options) {
    return [options](const Search& search, std::span<double> fitness) {
        approach_fitness(search.misses(), search.aim().farthest_level, options, fitness);
    };
}

void evolve(const Task& task, const GeneticOptions& options, const Fitness& fitness,
            const GeneticHooks& hooks) {
    std::vector<Word> old_tests = replay_old_tests(task, options.reuse);
    if (task.search.is_over()) return;
    if (task.search.version().genome_width() == 1) {
        Breeding<1>(task, options, fitness, hooks, std::move(old_tests)).run();
    } else {
        Breeding<0>(task, options, fitness, hooks, std::move(old_tests)).run();
    }
}

}  // namespace sbstlab::generation
