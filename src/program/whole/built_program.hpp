#pragma once

#include <filesystem>
#include <string>

#include "instrument/description.hpp"
#include "program/whole/program_manifest.hpp"

namespace sbstlab {

/// One version of a whole program, ready to run. Its functions and conditions are the same in every
/// flavour; `main` is function 0.
struct BuiltProgram {
    /// Of everything that went into it.
    std::string digest;
    Description description;
    /// The instrumented executable's bytes. Started by hand, it behaves as the plain one.
    std::string executable;

    /// The built source tree in the cache, to which the description's file names are relative.
    /// A copy that was loaded from elsewhere has none of these three.
    std::filesystem::path sources;
    std::filesystem::path plain_executable;
    std::filesystem::path instrumented_executable;

    static BuiltProgram load(const std::filesystem::path& folder);
    void save(const std::filesystem::path& folder) const;
};

/// Cached by content; any number of threads and processes may call this. A failed build throws an
/// InputError with the compiler's message and the log's path.
BuiltProgram build_program(const ProgramCode& code, Flavour flavour, const Environment& environment,
                           const MutantSample& mutants = {});

}  // namespace sbstlab
