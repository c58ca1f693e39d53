#include "spec/plugins.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <set>

#include "core/files.hpp"
#include "core/registry.hpp"
#include "core/text.hpp"
#include "spec/document.hpp"
#include "spec/plugin_build.hpp"
#include "spec/sources.hpp"
#include "spec/subject_entry.hpp"

namespace sbstlab {
namespace {

/// Read from the bytes, because loading a library of another version would already run its code.
void check_interface(const std::string& library, const Value& path) {
    // As in the plugin_stamp.hpp that cmake/source_hashes.cmake writes.
    constexpr std::string_view stamp = "sbstlab plugin for ";
    std::size_t at = library.find(stamp);
    if (!library.starts_with("\177ELF") || at == std::string::npos) {
        path.fail(
            fmt::format("{} is no plugin. Name a .cpp file, or a library that CMake's "
                        "sbstlab_add_plugin has built",
                        path.text()));
    }
    for (; at != std::string::npos; at = library.find(stamp, at + 1)) {
        const std::string_view interface = library.c_str() + at + stamp.size();
        if (interface == plugin_interface()) continue;
        path.fail(fmt::format("{} was built for sbstlab {}, and this is {}; build it again",
                              path.text(), interface.substr(0, 40), plugin_interface()));
    }
}

std::string load_error() {
    std::string error = dlerror();
    constexpr std::string_view missing = "undefined symbol: ";
    const std::size_t at = error.find(missing);
    if (at == std::string::npos) return error;
    return boost::core::demangle(error.c_str() + at + missing.size()) + " is not defined";
}

void open_library(const std::filesystem::path& file, const Digest& content, const Value& path) {
    static std::set<Digest> loaded;
    if (loaded.contains(content)) return;
    loading_plugin() = {content};
    const bool is_open = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL) != nullptr;
    const std::string refusal = std::exchange(loading_plugin(), std::nullopt)->refusal;
    if (!is_open) path.fail(fmt::format("{} cannot be loaded: {}", path.text(), load_error()));
    if (!refusal.empty()) path.fail(fmt::format("in {}, {}", path.text(), refusal));
    if (Digest().add(read_file(file)) != content) {
        path.fail(path.text() + " changed while it was loaded; try again");
    }
    loaded.insert(content);
}

std::vector<Value> plugin_paths(const Value& spec) {
    const auto paths = spec.is_map() ? spec.find("plugins") : std::nullopt;
    return paths && !paths->is_empty() ? paths->one_or_many() : std::vector<Value>();
}

}  // namespace

Plugin load_plugin(const Value& path, const std::filesystem::path& base,
                   const Environment& environment) {
    const auto file = std::filesystem::current_path() / base / expand_variables(path);
    std::error_code unreadable;
    if (!is_regular_file(file, unreadable)) {
        path.fail("there is no file " + file.lexically_normal().string());
    }
    Plugin plugin{canonical(file.parent_path()) / file.filename()};
    const std::string extension = lower_case(file.extension().string());
    const bool is_source = extension == ".cpp" || extension == ".cc" || extension == ".cxx";
    const auto library = is_source ? build_plugin(plugin.path, path, environment) : plugin.path;
    plugin.library = read_file(library);
    check_interface(plugin.library, path);
    open_library(library, Digest().add(plugin.library), path);
    return plugin;
}

std::vector<Plugin> load_plugins(const Value& spec, const std::filesystem::path& base,
                                 const Environment& environment) {
    std::vector<Plugin> plugins;
    std::ranges::transform(plugin_paths(spec), std::back_inserter(plugins),
                           [&](const Value& path) { return load_plugin(path, base, environment); });
    return plugins;
}

Value with_plugin_paths(
    const Value& spec,
    const std::function<std::string(std::size_t position, const std::string& path)>& replace) {
    std::vector<Value> paths = plugin_paths(spec);
    if (paths.empty()) return spec;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        paths[i] = Value::scalar(paths[i].location(), "plugins", replace(i, paths[i].text()));
    }
    return with_entry(spec, "plugins",
                      Value::list(spec.at("plugins").location(), "plugins", paths));
}

}  // namespace sbstlab
