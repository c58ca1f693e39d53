#pragma once

#include <span>
#include <vector>

#include "measure/results.hpp"
#include "measure/runnable.hpp"

namespace sbstlab::measure {

/// What a test gave on one version.
struct Observation {
    /// Those that were the same each time.
    Results results;
    /// The names of the others.
    std::vector<std::string> varying;
    /// Such as "crash" or "step limit". Empty if it returned or exited.
    std::string finding;
    /// It would not stay in its folder if nothing confined it.
    bool escapes = false;
    std::string errors;
    Reached functions;
    Reached outcomes;

    /// Whether it can be the outcome of a test that passes anywhere.
    bool is_sound() const;
    bool is_rejection() const;
};

/// From one execution, so nothing is known to vary.
Observation observation_of(const ProgramTest& test, const Execution& execution, bool is_harness);
Observation glance(const Runnable& code, const ProgramTest& test, bool is_harness);
std::vector<Observation> glance_at_all(const Runnable& code, std::span<const ProgramTest> tests,
                                       bool is_harness);

/// From several executions, a second apart if the code reads the clock.
std::vector<Observation> observe(const Runnable& code, std::span<const ProgramTest> tests,
                                 bool is_harness);

}  // namespace sbstlab::measure
