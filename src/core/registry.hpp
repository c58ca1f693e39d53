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

/// Sorted by name. The pointers stay valid for the life of the process.
std::vector<const Study*> all_studies();
std::vector<const Method*> methods_of(std::string_view study);

/// These throw an InputError that lists what exists.
const Study& find_study(const Value& name);
const Method& find_method(std::string_view study, const Value& name);

}  // namespace sbstlab
