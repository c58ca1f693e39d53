#pragma once

#include <cstdint>
#include <string_view>

namespace sbstlab {

/// The fewest insertions, deletions and substitutions of bytes that turn one text into the other.
std::uint32_t levenshtein(std::string_view from, std::string_view to);

}  // namespace sbstlab
