#pragma once

#include <vector>

#include "core/parameter.hpp"
#include "core/results.hpp"

namespace sbstlab {

/// Samples the `design` of a method entry. The caller sets the label.
SampledDesign read_design(const std::vector<Parameter>& parameters, const Value& design);

}  // namespace sbstlab
