#pragma once

#include "search/adaptive_rates.hpp"
#include "search/real_evolution.hpp"

namespace sbstlab {

inline constexpr const char* iaga_summary =
    "A GA that varies fit individuals less, and keeps worse children as annealing does";
inline constexpr const char* iaga_citation =
    "Gao et al., as Zhang, Zhang, Xu, Wu and Bao describe it";

struct IagaOptions {
    RealEvolutionOptions genetic;
    RateCoefficients rates;
    double temperature = 1;
    double cooling = 0.95;

    void declare(Declaration& d) {
        genetic.declare(d, false);
        rates.declare(d);
        d.real("temperature", temperature, 0, 1e6,
               "The first temperature, in standard deviations of the first population's costs");
        d.real("cooling", cooling, 0, 1, "Share of the temperature that each generation keeps");
    }
};

/// `first` up to the mean fitness, and from there in a line to `second` at the highest.
double rate_by_fitness(double fitness, double mean, double highest, double first, double second);

void minimise_by_iaga(Landscape& landscape, const IagaOptions& options, Random& random);

}  // namespace sbstlab
