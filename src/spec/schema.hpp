#pragma once

#include <string>

#include "core/study.hpp"

namespace sbstlab {

/// A JSON Schema (draft 7) of specs, for every registered study and method.
std::string spec_schema(const Environment& environment);

}  // namespace sbstlab
