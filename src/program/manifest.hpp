#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/study.hpp"

namespace sbstlab {

/// A function subject's subject.yaml. Values are kept where later checks must name their line.
struct Manifest {
    enum class TargetKind { branches, paths };
    struct Code {
        Value function;
        Value sources;
        std::vector<std::string> cflags;
        Value inputs;
    };

    std::filesystem::path folder;
    /// Where a sandboxed subject runs: the folder, or the one that it was frozen from.
    std::filesystem::path working_folder;
    /// Instead, each execution starts in an empty folder, where it may write.
    bool has_scratch = false;
    std::string summary;
    Code current;
    std::optional<Code> previous;
    std::optional<Value> setup;
    std::vector<std::string> libs;
    TargetKind target_kind = TargetKind::branches;
    Location targets_at;
    std::int64_t loop_bound = 2;
    std::int64_t step_limit = 1'000'000;
    std::int64_t heap_megabytes = 64;
    std::optional<Value> previous_tests;
    std::optional<Value> feasible;

    /// The file that `name` stands for. Throws if there is none.
    std::filesystem::path file(const Value& name) const;
};

inline constexpr const char* manifest_name = "subject.yaml";
/// Where a frozen subject keeps what would otherwise be built or looked up.
inline constexpr const char* frozen_folder = ".built";

Manifest read_manifest(const std::filesystem::path& folder, const Environment& environment);

/// A list of words, or one line of them.
std::vector<std::string> read_words(const std::optional<Value>& value);
/// The same as arguments of the linker: `z` becomes `-lz`.
std::vector<std::string> read_libraries(const std::optional<Value>& value);

/// Of the files with that extension, sorted.
std::vector<std::string> names_in(const std::filesystem::path& folder,
                                  const std::filesystem::path& extension);

}  // namespace sbstlab
