#pragma once

#include <cstdint>
#include <string>

#include "core/value.hpp"

namespace sbstlab {

/// Seconds, from 90, 500ms, 90s, 10min, 2h, 1d or H:MM:SS.
double read_duration(const Value& value);

/// Bytes, from 512M, 2G and so on, in powers of 1024.
std::int64_t read_byte_size(const Value& value);

/// "0.4 s", "3 min 20 s", "5 h 2 min".
std::string show_duration(double seconds);

/// "12.50 runs/s, ETA 3 min 20 s".
std::string show_pace(double runs_per_second, std::uint64_t pending);

/// "1,234 runs", "1 run".
std::string show_count(std::uint64_t count, std::string_view noun = "");

}  // namespace sbstlab
