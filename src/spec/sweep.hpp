#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/parameter.hpp"
#include "core/results.hpp"

namespace sbstlab {

inline constexpr std::size_t most_axis_points = 1'000'000;

/// The numbers between two bounds, evenly spaced or evenly in their logarithm.
struct SweptRange {
    double from = 0;
    double to = 0;
    bool logarithmic = false;

    /// Reads `from`, `to` and `scale`.
    SweptRange(const Parameter& parameter, const Value& map);
    /// Rounded, so that a computed 0.3 equals a typed one.
    double at(double fraction) const;
};

/// The values that a spec gives a parameter: one, a list, a range or a simplex grid.
std::vector<ParameterValue> read_sweep(const Parameter& parameter, const Value& value);

/// One column named prefix + name, or one for each component of weights.
AxisPoints columns_of(const std::string& prefix, const Parameter& parameter,
                      const std::vector<ParameterValue>& values);

}  // namespace sbstlab
