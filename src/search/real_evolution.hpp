#pragma once

#include "search/evolution.hpp"
#include "search/landscape.hpp"

namespace sbstlab {

/// The defaults are those of Zhang et al.'s plain GA.
struct RealEvolutionOptions {
    enum class Crossover { arithmetic, single_point, uniform };
    enum class MutationPer { individual, gene };

    EvolutionOptions evolution{.population = 50, .crossover_rate = 0.9, .mutation_rate = 0.2};
    Transform transform = Transform::reciprocal;
    Crossover crossover = Crossover::arithmetic;
    MutationPer mutation_per = MutationPer::individual;

    void declare(Declaration& d, bool has_fixed_rates = true) {
        evolution.declare(d, has_fixed_rates);
        declare_transform(d, transform);
        d.choice("crossover", crossover, {"arithmetic", "single-point", "uniform"},
                 "Children lie between their parents, or swap some coordinates");
        d.choice("mutation_per", mutation_per, {"individual", "gene"},
                 "What a mutation rate is the chance for; a mutation redraws one coordinate");
    }
};

/// The steps of a genetic algorithm on the points of a landscape.
class RealEvolution {
public:
    RealEvolution(Landscape& landscape, const RealEvolutionOptions& options, Random& random);

    /// These two are false when the search is over.
    bool start() { return evolution_.start(random_); }
    bool evaluate() { return evolution_.evaluate(); }

    /// Of the current generation, by the options' transform.
    std::span<const double> measure_fitness();
    /// A roulette uses the fitness last measured.
    void select() { evolution_.select(fitness_, random_); }

    /// At one rate, or at one for each pair or child.
    void cross(double rate);
    void cross(std::span<const double> rates);
    void mutate(double rate);
    void mutate(std::span<const double> rates);

    /// Of the last two generations, the better half stays.
    void keep_best();
    /// A child that costs more than its parent stays with the chance exp(-rise / temperature).
    void anneal(double temperature);

    /// For each child, where its parent stands in the current generation.
    std::span<const std::uint32_t> parents() const {
        return evolution_.parents().last(evolution_.offspring());
    }
    Population population() const;

private:
    /// The Problem of Evolution, whose fitness is the negated cost.
    struct Genes {
        using Gene = double;

        Landscape& landscape;
        RealEvolutionOptions::Crossover crossover;

        std::size_t width() const { return landscape.dimensions(); }
        void initialise(std::span<double> points, Random& random) const {
            landscape.randomise(points, random);
        }
        bool evaluate(std::span<const double> points, std::span<double> fitness) const;
        void cross(double* first, double* second, Random& random) const;
        void mutate(double* point, Random& random) const;
    };

    std::span<const std::uint32_t> passing(std::span<const double> chances);
    void mutate_genes(std::size_t first_child, std::size_t count, double rate);

    const RealEvolutionOptions& options_;
    Random& random_;
    Genes genes_;
    Evolution<Genes> evolution_;
    std::vector<double> fitness_;
    std::vector<double> scratch_;
    std::vector<std::uint32_t> chosen_;
};

inline constexpr const char* real_ga_summary = "The plain genetic algorithm on real numbers";
inline constexpr const char* real_ga_citation = "The baseline of Zhang, Zhang, Xu, Wu and Bao";

struct RealGaOptions {
    enum class Survival { children, best };

    RealEvolutionOptions genetic;
    Survival survival = Survival::children;

    void declare(Declaration& d) {
        genetic.declare(d);
        d.choice("survival", survival, {"children", "best"},
                 "The next generation is the elite and the children, or the best of both "
                 "generations");
    }
};

/// The plain genetic algorithm, with fixed rates.
void minimise_by_ga(Landscape& landscape, const RealGaOptions& options, Random& random);

}  // namespace sbstlab
