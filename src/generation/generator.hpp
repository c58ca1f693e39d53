#pragma once

#include <functional>
#include <string>

#include "core/registry.hpp"
#include "generation/code_subject.hpp"

namespace sbstlab::generation {

inline constexpr const char* study_name = "generation";
inline constexpr Budget usual_budget{.generations = 200};

/// What a method works with.
struct Task {
    Search& search;
    Random& random;
    /// Both null for a search outside a run, which has no earlier version to draw on.
    const Run* run = nullptr;
    const CodeSubject* subject = nullptr;
};

struct About {
    const char* name;
    const char* summary;
    const char* citation;
    const char* source;

    /// It needs Task::subject.
    bool compares_versions = false;
};

/// A generation method, which a manifest may also name to make the previous version's tests.
struct Generator {
    About about;
    std::vector<Parameter> parameters;
    std::function<void(const Task&, const Settings&)> generate;
};

const Generator& find_generator(const Value& name);
Registration add_generator(Generator generator);

/// A method's file keeps the result in a constant at namespace scope.
template <class Options>
Registration register_generator(const About& about, void (*generate)(const Task&, const Options&)) {
    return add_generator(
        {about, parameters_of<Options>(), [generate](const Task& task, const Settings& settings) {
             generate(task, options_from<Options>(settings));
         }});
}

}  // namespace sbstlab::generation
