#pragma once

#include "search/landscape.hpp"
#include "search/lanes.hpp"

namespace sbstlab {

inline constexpr const char* bacteria_summary =
    "Bacteria start on a chaotic orbit, tumble and swim in shrinking steps, split and disperse";
inline constexpr const char* bacteria_citation =
    "Wang, Wang and Sun (2019), a rival of Qian, Song, Yu, Cheng and Sun";

struct BacteriaOptions {
    enum class Start { kent, uniform };
    enum class Decay { geometric, linear };
    enum class Worse { undone, kept };
    enum class Health { last, sum };

    std::int64_t population = 50;
    std::int64_t chemotaxis = 10;
    std::int64_t reproductions = 100;
    double first_step = 0.1;
    double last_step = 1e-6;
    Decay decay = Decay::geometric;
    std::int64_t swims = 4;
    Worse worse_moves = Worse::undone;
    Health health = Health::last;
    double dispersal = 0.25;
    Start start = Start::kent;
    double kent_peak = 0.4;

    void declare(Declaration& d) {
        d.integer("population", population, 2, 1e6,
                  "Bacteria. In a generation each tumbles once, and may swim.");
        d.integer("chemotaxis", chemotaxis, 1, 1e9,
                  "Generations from one reproduction to the next");
        d.integer("reproductions", reproductions, 1, 1e9,
                  "Reproductions from one dispersal to the next, over which the step shrinks");
        d.real("first_step", first_step, 1e-20, 1, "As a share of each coordinate's range");
        d.real("last_step", last_step, 1e-20, 1, "The same. On a program no step is below 1.");
        d.choice("decay", decay, {"geometric", "linear"}, "How the step shrinks");
        d.integer("swims", swims, 0, 1000, "Further steps that way, while each lowers the cost");
        d.choice("worse_moves", worse_moves, {"undone", "kept"},
                 "What becomes of a step that raises the cost");
        d.choice("health", health, {"last", "sum"},
                 "The half that splits has the lowest last cost, or the lowest sum over its life");
        d.real("dispersal", dispersal, 0, 1,
               "Chance that a bacterium, except the best, starts anew");
        d.choice("start", start, {"kent", "uniform"}, "Where bacteria start");
        d.real("kent_peak", kent_peak, 0.01, 0.99, "Where the Kent map has its peak");
    }
};

/// The Kent map, which is chaotic on the numbers between 0 and 1 and visits them evenly.
template <class Real>
SBSTLAB_INLINE inline Real kent_map(Real z, double peak) {
    return (z <= peak ? z : 1 - z) / (z <= peak ? Real{} + peak : Real{} + (1 - peak));
}

void minimise_by_bacteria(Landscape& landscape, const BacteriaOptions& options, Random& random);

}  // namespace sbstlab
