#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/world.hpp"
#include "store/source.hpp"

namespace sbstlab {

std::string_view version();

/// Where, when and how this process was started.
Provenance describe_process(const World& world, int threads);

/// A line that a POSIX shell splits into exactly these words.
std::string shell_line(const std::vector<std::string>& words);

/// The present time in UTC, in the format of strftime.
std::string utc_now(const char* format);

}  // namespace sbstlab
