#pragma once

#include <filesystem>
#include <functional>

#include "core/study.hpp"

namespace sbstlab {

/// A user's methods or objectives, which registered themselves when it was loaded.
struct Plugin {
    /// Absolute: a library, or the C++ file that one was built from.
    std::filesystem::path path;
    /// The library's bytes.
    std::string library;
};

/// Builds it if it is C++, and loads it unless a library with the same bytes is loaded already.
/// Throws an InputError. Not for several threads at a time.
Plugin load_plugin(const Value& path, const std::filesystem::path& base,
                   const Environment& environment);

/// Those under the spec's `plugins`.
std::vector<Plugin> load_plugins(const Value& spec, const std::filesystem::path& base,
                                 const Environment& environment);

/// The spec with the path of each plugin replaced.
Value with_plugin_paths(
    const Value& spec,
    const std::function<std::string(std::size_t position, const std::string& path)>& replace);

}  // namespace sbstlab
