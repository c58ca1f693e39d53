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

    void declare(Declaration& d) {
        d.integer("population", population, 2, 1e6, "Individuals in a generation");
        d.real("crossover_rate", crossover_rate, 0, 1, "Chance that a pair of parents is crossed");
        d.real("mutation_rate", mutation_rate, 0, 1, "Chance of a mutation");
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
///     // Higher is fitter, and none is negative. Returning false ends the search.
///     bool evaluate(std::span<const Gene> population, std::span<double> fitness);
///     void cross(Gene* first, Gene* second, Random&);  // parents become their children
///     void mutate(Gene* genome, Random&);
///     // Optional. May replace parents: pair p is the genomes 2p and 2p + 1.
///     void prepare_crossing(Gene* genomes, std::span<const std::uint32_t> pairs, Random&);
///
/// The elite is evaluated again with the rest, so fitness may change between generations.
template <class Problem>
class Evolution {
public:
    Evolution(Problem& problem, const EvolutionOptions& options)
        : problem_(problem),
          options_(options),
          size_(options.population),
          offspring_(size_ - std::min<std::size_t>(options.elitism, size_ - 1)),
          current_(size_ * problem.width()),
          next_(current_.size()),
          fitness_(size_),
          parents_(size_) {}

    void run(Random& random) {
        problem_.initialise(std::span(current_), random);
        while (problem_.evaluate(std::span<const Gene>(current_), std::span(fitness_))) {
            select(random);
            vary(random);
            current_.swap(next_);
        }
    }

private:
    using Gene = typename Problem::Gene;

    void select(Random& random) {
        const std::size_t elite = size_ - offspring_;
        const std::span drawn = std::span(parents_).subspan(elite);
        find_fittest(fitness_, std::span(parents_).first(elite));
        if (options_.selection == EvolutionOptions::Selection::roulette) {
            roulette_.set_fitness(fitness_);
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

    void vary(Random& random) {
        const std::size_t width = problem_.width();
        Gene* const children = next_.data() + (size_ - offspring_) * width;
        const auto crossed = pass_trials(offspring_ / 2, options_.crossover_rate, pairs_, random);
        const auto mutated = pass_trials(offspring_, options_.mutation_rate, mutants_, random);
        if constexpr (requires { problem_.prepare_crossing(children, crossed, random); }) {
            problem_.prepare_crossing(children, crossed, random);
        }
        Random local = random;  // cannot alias a gene, so it stays in registers
        for (const std::size_t pair : crossed) {
            problem_.cross(children + 2 * pair * width, children + (2 * pair + 1) * width, local);
        }
        for (const std::size_t child : mutated) problem_.mutate(children + child * width, local);
        random = local;
    }

    Problem& problem_;
    EvolutionOptions options_;
    std::size_t size_;
    std::size_t offspring_;
    std::vector<Gene> current_;
    std::vector<Gene> next_;
    std::vector<double> fitness_;
    std::vector<std::uint32_t> parents_;
    std::vector<std::uint32_t> pairs_;
    std::vector<std::uint32_t> mutants_;
    Roulette roulette_;
};

}  // namespace sbstlab
