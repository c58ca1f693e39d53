#pragma once

#include "search/landscape.hpp"

namespace sbstlab {

inline constexpr const char* abc_summary =
    "The artificial bee colony: each source moves by its difference from another";
inline constexpr const char* abc_citation =
    "Karaboga, An idea based on honey bee swarm for numerical optimization (2005)";

/// How a bee changes one coordinate j of a source x, with R uniform from -1 to 1.
struct BeeMove {
    enum class Kind {
        /// best_j + R ED
        about_best,
        /// x_j + R ED
        about_self,
        /// x_j + R ED (best_j - x_j)
        towards_best,
        /// x_j + R (x_j - other_j). The others fall back on it where ED is 0.
        standard,
    };
    /// ED, the distance from the best point: over all coordinates, or in j alone.
    enum class Step { euclidean, coordinate };

    Kind kind = Kind::standard;
    Step step = Step::euclidean;
};

struct ColonyRules {
    std::int64_t limit = 100;
    Transform transform = Transform::reciprocal;
    BeeMove move;
};

inline void declare_limit(Declaration& d, std::int64_t& limit) {
    d.integer("limit", limit, 1, 1e9, "Failed moves after which a scout replaces a source");
}

/// Cycles of employed bees, onlookers and at most one scout, until the search is over. The first
/// cycle is the landscape's current generation.
void forage_from(Population sources, Landscape& landscape, const ColonyRules& rules,
                 Random& random);

struct AbcOptions {
    std::int64_t population = 50;
    ColonyRules rules;

    void declare(Declaration& d) {
        d.integer("population", population, 2, 1e6,
                  "Food sources. A generation takes two evaluations for each.");
        declare_limit(d, rules.limit);
        declare_transform(d, rules.transform);
    }
};

void minimise_by_abc(Landscape& landscape, const AbcOptions& options, Random& random);

}  // namespace sbstlab
