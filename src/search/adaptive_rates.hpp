#pragma once

#include "core/parameter.hpp"

namespace sbstlab {

/// Pc1, Pc2, Pm1 and Pm2, with the values that Zhang et al. give both adaptive GAs.
struct RateCoefficients {
    double pc1 = 0.8;
    double pc2 = 0.6;
    double pm1 = 0.05;
    double pm2 = 0.005;

    void declare(Declaration& d) {
        d.real("pc1", pc1, 0, 1, "The first coefficient of the crossover rate");
        d.real("pc2", pc2, 0, 1, "The second");
        d.real("pm1", pm1, 0, 1, "The first coefficient of the mutation rate");
        d.real("pm2", pm2, 0, 1, "The second");
    }
};

}  // namespace sbstlab
