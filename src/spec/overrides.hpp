#pragma once

#include <string>
#include <vector>

#include "core/value.hpp"

namespace sbstlab {

/// The map with each KEY=VALUE applied. KEY is a dotted path and VALUE is YAML.
Value with_assignments(Value map, const std::vector<std::string>& assignments);

/// The same for a spec. There KEY may also be a parameter, which is set in every method entry that
/// has it, and may start with a label or a method's name to choose among the entries.
Value with_overrides(Value spec, const std::vector<std::string>& assignments);

}  // namespace sbstlab
