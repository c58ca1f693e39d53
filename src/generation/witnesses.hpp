#pragma once

#include <string>

#include "generation/function_subject.hpp"

namespace sbstlab::generation {

struct Witnesses {
    /// For a manifest's `feasible`: inputs that cover what could be covered in both versions.
    std::string csv;
    std::size_t covered = 0;
    /// Every input was tried, so no other target is feasible.
    bool is_exhaustive = false;
};

/// Tries every input if there are at most `evaluations`; else random ones, then `hybrid`.
Witnesses find_witnesses(const FunctionSubject& subject, std::int64_t evaluations);

}  // namespace sbstlab::generation
