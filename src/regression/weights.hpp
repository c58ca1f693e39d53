#pragma once

#include <map>

#include "regression/greedy.hpp"

namespace sbstlab::suites {

/// What a unit that c of n tests cover is worth.
enum class Weighting {
    uniform,
    /// 1 / c
    inverse,
    /// 1 - c / n
    complement,
    /// ln(n / c)
    log,
    /// As the suite's weights.txt says.
    supplied,
};

/// `supplied` counts only for that weighting; a unit that it lacks weighs nothing.
Weights weights_of(const Matrix& matrix, Weighting weighting,
                   const std::map<UnitId, double>& supplied = {});

}  // namespace sbstlab::suites
