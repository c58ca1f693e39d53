#include "search/iaga.hpp"

#include <cmath>

namespace sbstlab {
namespace {

double standard_deviation(std::span<const double> costs) {
    const double mean = mean_of(costs);
    double squares = 0;
    for (const double cost : costs) squares += (cost - mean) * (cost - mean);
    return std::min(std::sqrt(squares / static_cast<double>(costs.size() - 1)), highest_cost);
}

}  // namespace

double rate_by_fitness(double fitness, double mean, double highest, double first, double second) {
    if (highest <= mean) return first;
    const double lead = fitness - mean;
    return first - (first - second) * (lead + std::abs(lead)) * (0.5 / (highest - mean));
}

void minimise_by_iaga(Landscape& landscape, const IagaOptions& options, Random& random) {
    RealEvolution evolution(landscape, options.genetic, random);
    if (!evolution.start()) return;
    const auto [pc1, pc2, pm1, pm2] = options.rates;
    const auto parents = evolution.parents();
    std::vector<double> crossover_rates(parents.size() / 2);
    std::vector<double> mutation_rates(parents.size());
    double temperature = options.temperature * standard_deviation(evolution.population().costs);
    for (;; temperature *= options.cooling) {
        const auto fitness = evolution.measure_fitness();
        const double mean = mean_of(fitness);
        const double highest = highest_fitness(fitness);
        evolution.select();
        for (std::size_t pair = 0; pair < crossover_rates.size(); ++pair) {
            const double fitter =
                std::max(fitness[parents[2 * pair]], fitness[parents[2 * pair + 1]]);
            crossover_rates[pair] = rate_by_fitness(fitter, mean, highest, pc1, pc2);
        }
        for (std::size_t child = 0; child < parents.size(); ++child) {
            mutation_rates[child] =
                rate_by_fitness(fitness[parents[child]], mean, highest, pm1, pm2);
        }
        evolution.cross(crossover_rates);
        evolution.mutate(mutation_rates);
        if (!evolution.evaluate()) return;
        evolution.anneal(temperature);
    }
}

}  // namespace sbstlab
