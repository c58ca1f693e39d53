#pragma once

#include <fmt/format.h>

#include <cstdio>

namespace sbstlab {

/// Writes a line to standard error. Unlike fmt::print, it does not throw when the log's disk is
/// full.
template <class... Arguments>
void log_line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    std::fputs((fmt::format(format, std::forward<Arguments>(arguments)...) + "\n").c_str(), stderr);
}

}  // namespace sbstlab
