#include <cmath>
#include <numeric>

#include "generation/genetic.hpp"
#include "search/fitness_model.hpp"

namespace sbstlab::generation {
namespace {

struct SurrogateOptions {
    enum class Duplicates { skip, execute };

    std::int64_t samples = 200;
    std::int64_t hidden = 10;
    std::int64_t epochs = 50;
    std::int64_t retrain = 10;
    double executed_share = 0.2;
    Duplicates duplicates = Duplicates::skip;
    TraditionalOptions ga;

    void declare(Declaration& d) {
        d.integer("samples", samples, 2, 1e5,
                  "The network learns from this many executions, the latest for its target");
        d.integer("hidden", hidden, 1, 1000, "Units in its hidden layer");
        d.integer("epochs", epochs, 0, 1e5, "Rounds of backpropagation in a training");
        d.integer("retrain", retrain, 1, 1e9, "Generations from one training to the next");
        d.real("executed_share", executed_share, 0, 1,
               "Share of a generation, the best by its estimate, that is executed");
        d.choice("duplicates", duplicates, {"skip", "execute"},
                 "Whether copies of one input each take a place in that share");
        ga.declare(d);
    }
};

/// Executes whole generations until it has its samples, and then only the promising individuals.
class Screening {
public:
    Screening(const Task& task, const SurrogateOptions& options, const Fitness& fitness)
        : task_(task),
          options_(options),
          fitness_(fitness),
          width_(task.search.version().genome_width()),
          model_(task.search.version().inputs().layout, options.samples, options.hidden) {}

    void start_target() {
        model_.forget();
        is_trained_ = false;
    }

    bool assess(std::span<const Word> population, std::span<double> scores) {
        if (model_.is_full() && (!is_trained_ || ++age_ >= options_.retrain)) {
            is_trained_ = model_.train(options_.epochs, task_.random);
            age_ = 0;
        }
        if (!is_trained_) return execute(population, scores);
        model_.predict(population, scores);
        choose(population, scores);
        measured_.resize(genomes_.size() / width_);
        if (!execute(genomes_, measured_)) return false;

        // No estimate may pass for the best, or the elite could be lost to a guess.
        const double ceiling = std::nextafter(highest_fitness(measured_), 0);
        for (double& score : scores) score = std::clamp(score, 0.0, ceiling);
        for (const auto& [individual, execution] : verified_)
            scores[individual] = measured_[execution];
        return true;
    }

private:
    bool execute(std::span<const Word> genomes, std::span<double> scores) {
        if (!task_.search.execute(genomes)) return false;
        fitness_(task_.search, scores);
        model_.add(genomes, scores);
        return true;
    }

    /// The elite, and then the others by their estimates. Copies have the same estimate.
    void choose(std::span<const Word> population, std::span<const double> estimates) {
        const std::size_t elite = options_.ga.genetic.evolution.elite();
        const std::size_t places = std::max<std::size_t>(
            elite + 1,
            std::llround(options_.executed_share * static_cast<double>(estimates.size())));
        order_.resize(estimates.size());
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::sort(order_.begin() + elite, order_.end(), {},
                          [&](std::size_t i) { return std::pair(-estimates[i], i); });
        genomes_.clear();
        chosen_estimates_.clear();
        verified_.clear();
        for (const std::size_t individual : order_) {
            const auto genome = population.subspan(individual * width_, width_);
            const std::size_t execution = find_copy(genome, estimates[individual]);
            if (execution == places) break;
            verified_.emplace_back(individual, execution);
            if (execution < chosen_estimates_.size()) continue;
            genomes_.insert(genomes_.end(), genome.begin(), genome.end());
            chosen_estimates_.push_back(estimates[individual]);
        }
    }

    /// Its place among the chosen, or the next free one.
    std::size_t find_copy(std::span<const Word> genome, double estimate) const {
        const std::size_t count = chosen_estimates_.size();
        if (options_.duplicates == SurrogateOptions::Duplicates::execute) return count;
        for (std::size_t k = 0; k < count; ++k) {
            if (chosen_estimates_[k] == estimate &&
                std::equal(genome.begin(), genome.end(), &genomes_[k * width_])) {
                return k;
            }
        }
        return count;
    }

    const Task& task_;
    const SurrogateOptions& options_;
    const Fitness& fitness_;
    std::size_t width_;
    FitnessModel model_;
    bool is_trained_ = false;
    std::int64_t age_ = 0;

    std::vector<std::size_t> order_;
    /// These three are per execution of the present generation.
    std::vector<Word> genomes_;
    std::vector<double> chosen_estimates_;
    std::vector<double> measured_;
    /// Individuals, each with the execution that tells its fitness.
    std::vector<std::pair<std::size_t, std::size_t>> verified_;
};

void generate_by_surrogate(const Task& task, const SurrogateOptions& options) {
    const Fitness fitness = traditional_fitness(options.ga.approach);
    Screening screening(task, options, fitness);
    evolve(task, options.ga.genetic, fitness,
           {[&] { screening.start_target(); }, std::bind_front(&Screening::assess, &screening)});
}

const Registration surrogate_method = register_generator(
    {"surrogate", "The traditional GA, which executes only what a neural network finds promising",
     "Yao, Gong et al., a rival of Qian, Song, Yu, Cheng and Sun", __FILE__},
    generate_by_surrogate);

}  // namespace
}  // namespace sbstlab::generation
