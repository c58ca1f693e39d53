#pragma once

#include "search/adaptive_rates.hpp"
#include "search/bee_colony.hpp"
#include "search/real_evolution.hpp"

namespace sbstlab {

inline constexpr const char* iag_abc_summary =
    "A GA whose rates follow its diversity, then a bee colony guided by the best point";
inline constexpr const char* iag_abc_citation =
    "Zhang, Zhang, Xu, Wu and Bao, Path coverage test case generation based on the IAG-ABC "
    "algorithm";

struct IagAbcOptions {
    enum class Rates { piecewise, swapped, linear };

    std::int64_t genetic_generations = 100;
    RealEvolutionOptions genetic;
    RateCoefficients coefficients;
    Rates rates = Rates::piecewise;
    std::int64_t limit = 100;
    BeeMove move{BeeMove::Kind::about_best};

    void declare(Declaration& d) {
        d.integer("genetic_generations", genetic_generations, 0, 1e9,
                  "Generations of the GA; the bees get the rest");
        genetic.declare(d, false);
        coefficients.declare(d);
        d.choice("rates", rates, {"piecewise", "swapped", "linear"},
                 "Equations 2 and 3; swapped exchanges pm1 and pm2");
        declare_limit(d, limit);
        d.choice("move", move.kind, {"about-best", "about-self", "towards-best", "standard"},
                 "Equation 5: best + R ED, x + R ED, x + R ED (best - x), or the move of abc");
        d.choice(
            "step", move.step, {"euclidean", "coordinate"},
            "ED is the distance from the best point over all coordinates, or in the moved one");
    }
};

struct GenerationRates {
    double crossover = 0;
    double mutation = 0;
    bool mutates_first = false;
};

/// Equations 1 to 3. `ratio` is the mean fitness over the highest.
GenerationRates rates_by_diversity(double ratio, const IagAbcOptions& options);

void minimise_by_iag_abc(Landscape& landscape, const IagAbcOptions& options, Random& random);

}  // namespace sbstlab
