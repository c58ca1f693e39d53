#pragma once

#include <string_view>
#include <vector>

#include "core/study.hpp"

namespace sbstlab {

/// A file adds its study or method by defining one of these at namespace scope.
struct Registration {
    explicit Registration(Study study);
    explicit Registration(Method method);
};

/// A plugin registers what it brings while it is being loaded.
struct LoadingPlugin {
    Digest content;
    /// Why something could not be registered. No exception may leave a plugin's initialisers.
    std::string refusal;
};
/// Empty at all other times.
std::optional<LoadingPlugin>& loading_plugin();

/// False, with the refusal noted, unless `name` is free and can be typed in a spec.
bool admits_name(std::string_view what, const std::string& name, bool is_taken);

/// Sorted by name. The pointers stay valid for the life of the process.
std::vector<const Study*> all_studies();
std::vector<const Method*> methods_of(std::string_view study);

/// These throw an InputError that lists what exists.
const Study& find_study(const Value& name);
const Method& find_method(std::string_view study, const Value& name);

}  // namespace sbstlab
