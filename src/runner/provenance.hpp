#pragma once

#include <string_view>

#include "runner/world.hpp"
#include "store/source.hpp"

namespace sbstlab {

std::string_view version();

/// Where, when and how this process was started.
Provenance describe_process(const World& world, int threads);

}  // namespace sbstlab
