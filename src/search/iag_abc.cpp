#include "search/iag_abc.hpp"

#include "search/portable_math.hpp"

namespace sbstlab {

GenerationRates rates_by_diversity(double ratio, const IagAbcOptions& options) {
    auto [pc1, pc2, pm1, pm2] = options.coefficients;
    const double u = portable::asin(ratio) / (std::numbers::pi / 2);
    // The same as an angle of π/6, without its rounding.
    const bool has_converged = ratio >= 0.5;
    if (options.rates == IagAbcOptions::Rates::linear) {
        return {pc1 - (pc1 - pc2) * u, pm2 + (pm1 - pm2) * u, has_converged};
    }
    if (options.rates == IagAbcOptions::Rates::swapped) std::swap(pm1, pm2);
    return has_converged ? GenerationRates{pc2 * (1 - u), pm2 * u, true}
                         : GenerationRates{pc1 * u, pm1 * (1 - u), false};
}

void minimise_by_iag_abc(Landscape& landscape, const IagAbcOptions& options, Random& random) {
    RealEvolution evolution(landscape, options.genetic, random);
    if (!evolution.start()) return;
    for (std::int64_t generation = 0; generation < options.genetic_generations; ++generation) {
        const auto fitness = evolution.measure_fitness();
        const double highest = highest_fitness(fitness);
        const GenerationRates rates = rates_by_diversity(
            highest > 0 ? std::min(mean_of(fitness) / highest, 1.0) : 1, options);
        evolution.select();
        if (rates.mutates_first) evolution.mutate(rates.mutation);
        evolution.cross(rates.crossover);
        if (!rates.mutates_first) evolution.mutate(rates.mutation);
        if (!evolution.evaluate()) return;
    }
    forage_from(evolution.population(), landscape,
                {options.limit, options.genetic.transform, options.move}, random);
}

}  // namespace sbstlab
