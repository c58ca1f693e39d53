#pragma once

#include "core/study.hpp"

namespace sbstlab {

/// The library for a plugin's C++ file. It is cached by the content of that file and its headers,
/// and its bytes do not depend on their folder. Throws an InputError at `where`.
std::filesystem::path build_plugin(const std::filesystem::path& source, const Value& where,
                                   const Environment& environment);

}  // namespace sbstlab
