#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/study.hpp"
#include "program/whole/program_test.hpp"
#include "release/release.hpp"

namespace sbstlab {

enum class SubjectKind { function, program, other };

/// By the manifest's `kind`. A folder in SIR's layout is a program. `other` is any other kind, or a
/// folder without a manifest.
SubjectKind subject_kind(const std::filesystem::path& folder, const Environment& environment);

/// Where one version of a program comes from, and how it is built.
struct ProgramCode {
    struct Edit {
        std::string file;
        std::string find;
        std::string replace;
        Location where;
    };

    /// "current", "previous", or a fault's name.
    std::string name;
    Location where;
    /// A tarball, if there is one, and then these folders are laid over each other.
    std::optional<Release> release;
    std::vector<std::filesystem::path> folders;
    /// Files in the folders that have no part in the build, such as the tests.
    std::vector<std::filesystem::path> ignored;
    std::vector<std::filesystem::path> patches;
    std::vector<Edit> edits;
    /// Shell commands. If there are none, `sources` or the files at hand decide. Sources in one
    /// folder, without patches or edits, are compiled where they lie and may reach outside it.
    std::string build;
    std::vector<std::string> sources;
    std::vector<std::string> cflags;
    std::vector<std::string> libs;
    /// May be empty if the build makes only one.
    std::string executable;
};

/// What every execution of a program gets.
struct Surroundings {
    /// argv[0]
    std::string name;
    /// As NAME=VALUE
    std::vector<std::string> variables{"LC_ALL=C", "TZ=UTC0", "TMPDIR=."};
    /// What it may read besides its scratch folder and the system's libraries.
    std::vector<std::string> readable;
    std::int64_t step_limit = 100'000'000;
    std::int64_t heap_megabytes = 256;
    /// For each of standard output, standard error and the files.
    std::int64_t output_megabytes = 16;
    /// Only for what steps do not count: waiting, and calls of libraries.
    std::int64_t seconds = 10;
    /// Gives each execution a new process, against which the restoring of one is tested.
    bool always_forks = false;
};

/// The subject.yaml of a whole program, or what a folder in SIR's layout amounts to.
struct ProgramManifest {
    /// To which its paths are relative.
    std::filesystem::path folder;
    /// The YAML files that were read, by their names in a frozen copy.
    std::map<std::filesystem::path, std::filesystem::path> documents;
    /// A frozen copy has neither code nor test files.
    bool is_frozen = false;
    std::string summary;
    ProgramCode current;
    std::optional<ProgramCode> previous;
    /// Faulty variants of the current version.
    std::vector<ProgramCode> faults;
    Surroundings surroundings;
    /// Written for the previous version, if there is one.
    std::vector<std::filesystem::path> test_files;
    /// A SIR universe file, and the folder of its inputs.
    std::optional<std::filesystem::path> universe;
    std::filesystem::path universe_inputs;
    /// The input model, and the functions that hold the targets.
    std::optional<Value> inputs;
    std::optional<Value> functions;

    /// Those of the test files, then those of the universe. Their names differ.
    std::vector<ProgramTest> read_tests() const;
};

ProgramManifest read_program_manifest(const std::filesystem::path& folder,
                                      const Environment& environment);

}  // namespace sbstlab
