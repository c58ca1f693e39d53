#pragma once

#include "core/registry.hpp"
#include "search/landscape.hpp"

namespace sbstlab::optimization {

inline constexpr const char* study_name = "optimization";

struct About {
    const char* name;
    const char* summary;
    const char* citation;
    const char* source;
};

/// Keeps the books of one run of `minimise`.
Record run_trial(const Run& run, const std::function<void(Landscape&, Random&)>& minimise);

/// A method's file keeps the result in a constant at namespace scope.
template <class Options>
Registration register_optimizer(const About& about,
                                void (*minimise)(Landscape&, const Options&, Random&)) {
    const auto run_once = [minimise](const Run& run) {
        const auto options = options_from<Options>(run.settings);
        return run_trial(run, [&](Landscape& landscape, Random& random) {
            minimise(landscape, options, random);
        });
    };
    return Registration(Method{study_name, about.name, about.summary, about.citation, about.source,
                               parameters_of<Options>(), run_once});
}

}  // namespace sbstlab::optimization
