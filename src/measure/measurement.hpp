#pragma once

#include <optional>
#include <string>
#include <vector>

#include "program/whole/program_manifest.hpp"
#include "suite/import/draft.hpp"

namespace sbstlab::measure {

/// C code of either kind, with its tests.
struct Measured {
    ProgramCode current;
    std::optional<ProgramCode> previous;
    std::vector<ProgramCode> faults;
    Surroundings surroundings;
    std::vector<ProgramTest> tests;
    /// Each test's input as text.
    std::vector<std::string> inputs;
    /// Of a function subject: where its sources lie.
    std::optional<std::filesystem::path> folder;
};

Measured measured_program(const ProgramManifest& manifest);

struct MutantOptions {
    enum class Scope { all, changed };

    /// By default 100, or none if there are faulty versions.
    std::optional<std::uint64_t> count;
    std::uint64_t seed = 1;
    Scope scope = Scope::all;

    void declare(Declaration& d) {
        d.choice("mutate", scope, {"all", "changed"}, "The functions that get mutants");
    }
};

struct Measurement {
    suites::Draft suite;
    std::vector<std::string> remarks;
};

Measurement measure_code(const Measured& subject, const MutantOptions& mutants,
                         const Environment& environment);

}  // namespace sbstlab::measure
