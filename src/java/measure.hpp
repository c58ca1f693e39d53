#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/study.hpp"
#include "suite/import/draft.hpp"

namespace sbstlab::java {

struct MeasureRequest {
    /// By default 100, or none if the manifest has faulty versions.
    std::optional<std::size_t> mutants;
    std::int64_t seed = 1;
    int threads = 1;
    /// Is told of progress, and of tests that cannot be trusted.
    std::function<void(const std::string&)> say;
};

/// Runs the JUnit tests of the subject in `folder`, whose subject.yaml is `document`.
suites::Draft measure_project(const Value& document, const std::filesystem::path& folder,
                              const MeasureRequest& request, const Environment& environment);

}  // namespace sbstlab::java
