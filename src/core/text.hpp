#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sbstlab {

/// Holds every signed and unsigned 64-bit value.
using WideInteger = __int128;

/// Reads decimal (010 is ten), 0x1f, 20_000 and 1e3.
std::optional<WideInteger> parse_integer(std::string_view text);

/// Finite numbers only.
std::optional<double> parse_real(std::string_view text);

std::string lower_case(std::string_view text);

}  // namespace sbstlab
