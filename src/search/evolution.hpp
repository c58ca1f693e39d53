#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/parameter.hpp"
#include "search/selection.hpp"

namespace sbstlab {

struct EvolutionOptions {
    enum class Selection { roulette, tournament };

    std::int64_t population = 100;
    double crossover_rate = 0.8;
    double mutation_rate = 0.15;
    Selection selection = Selection::roulette;
    std::int64_t tournament_size = 2;
    std::int64_t elitism = 1;

    std::size_t elite() const { return std::min(elitism, population - 1); }

    void declare(Declaration& d, bool has_fixed_rates = true) {
        d.integer("population", population, 2, 1e6, "Individuals in a generation");
        if (has_fixed_rates) {
            d.real("crossover_rate", crossover_rate, 0, 1,
                   "Chance that a pair of parents is crossed");
            d.real("mutation_rate", mutation_rate, 0, 1, "Chance of a mutation");
        }
        d.choice("selection", selection, {"roulette", "tournament"}, "How parents are drawn");
        d.integer("tournament_size", tournament_size, 1, 1000, "Rivals in a tournament");
        d.integer("elitism", elitism, 0, 1e6,
                  "Fittest individuals that pass on unchanged; at most population - 1 do");
    }
};

/// The generational genetic algorithm. A genome is a row of `problem.width()` genes:
///
///     using Gene = ...;
///     std::size_t width() const;
///     void initialise(std::span<Gene> population, Random&);
///     // Higher is fitter. It may repair genomes first. Returning false ends the search.
///     bool evaluate(std::span<Gene> population, std::span<double> fitness);
///     void cross(Gene* first, Gene* second, Random&);  // parents become their children
///     void mutate(Gene* genome, Random&);
///     // Optional. May replace parents: pair p is the genomes 2p and 2p + 1.
///     void prepare_crossing(Gene* genomes, std::span<const std::uint32_t> pairs, Random&);
///
/// The elite comes first, and is evaluated again with the rest, so fitness may change between
/// generations.
template <class Problem>
class Evolution {
public:
    using Gene = typename Problem::Gene;
    using Numbers = std::span<const std::uint32_t>;

    Evolution(Problem& problem, const EvolutionOptions& options)
        : problem_(problem),
          options_(options),
          size_(options.population),
          elite_(options.elite()),
          current_(size_ * problem.width()),
          next_(current_.size()),
          fitness_(size_),
          earlier_fitness_(size_),
          parents_(size_) {}

    /// With fixed rates, for a fitness that is never negative. Other variants take these steps too.
    void run(Random& random) {
        for (bool goes_on = start(random); goes_on; goes_on = evaluate()) {
            select(fitness_, random);
            const auto pairs =
                pass_trials(offspring() / 2, options_.crossover_rate, pairs_, random);
            const auto mutants = pass_trials(offspring(), options_.mutation_rate, mutants_, random);
            cross(pairs, random);
            mutate(mutants, random);
        }
    }

    bool start(Random& random) {
        problem_.initialise(std::span(next_), random);
        return evaluate();
    }

    /// Fills the next generation with the elite and copies of parents. Only a roulette reads
    /// `shares`.
    void select(std::span<const double> shares, Random& random) {
        const std::span drawn = std::span(parents_).subspan(elite_);
        find_fittest(fitness_, std::span(parents_).first(elite_));
        if (options_.selection == EvolutionOptions::Selection::roulette) {
            roulette_.set_fitness(shares);
            roulette_.draw(drawn, random);
        } else {
            draw_by_tournament(fitness_, options_.tournament_size, drawn, random);
        }
        const std::size_t width = problem_.width();
        const Gene* const from = current_.data();
        Gene* to = next_.data();
        for (const std::size_t parent : parents_)
            to = std::copy_n(from + parent * width, width, to);
    }

    void cross(Numbers pairs, Random& random) {
        const std::size_t width = problem_.width();
        Gene* const first = children();
        if constexpr (requires { problem_.prepare_crossing(first, pairs, random); }) {
            problem_.prepare_crossing(first, pairs, random);
        }
        Random local = random;  // cannot alias a gene, so it stays in registers
        for (const std::size_t pair : pairs) {
            problem_.cross(first + 2 * pair * width, first + (2 * pair + 1) * width, local);
        }
        random = local;
    }

    void mutate(Numbers mutants, Random& random) {
        const std::size_t width = problem_.width();
        Gene* const first = children();
        Random local = random;
        for (const std::size_t child : mutants) problem_.mutate(first + child * width, local);
        random = local;
    }

    /// The next generation becomes the current one.
    bool evaluate() {
        current_.swap(next_);
        fitness_.swap(earlier_fitness_);
        return problem_.evaluate(std::span(current_), std::span(fitness_));
    }

    /// Puts an individual of the generation before in the place of one just evaluated.
    void bring_back(std::size_t earlier, std::size_t place) {
        const std::size_t width = problem_.width();
        std::copy_n(&next_[earlier * width], width, &current_[place * width]);
        fitness_[place] = earlier_fitness_[earlier];
    }

    std::size_t offspring() const { return size_ - elite_; }
    Gene* children() { return next_.data() + elite_ * problem_.width(); }
    /// For each place of the newest generation, where its parent stood in the one before.
    Numbers parents() const { return parents_; }
    std::span<const Gene> genomes() const { return current_; }
    std::span<const double> fitness() const { return fitness_; }
    std::span<const double> earlier_fitness() const { return earlier_fitness_; }

private:
    Problem& problem_;
    EvolutionOptions options_;
    std::size_t size_;
    std::size_t elite_;
    std::vector<Gene> current_;
    std::vector<Gene> next_;
    std::vector<double> fitness_;
    std::vector<double> earlier_fitness_;
    std::vector<std::uint32_t> parents_;
    std::vector<std::uint32_t> pairs_;
    std::vector<std::uint32_t> mutants_;
    Roulette roulette_;
};

}  // namespace sbstlab
