#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sbstlab::suites {

/// Adjacent lines that were removed, added or both.
struct Edit {
    /// In the old file: the first removed line, else the line that the added ones precede.
    std::int64_t line = 0;
    std::vector<std::string> removed;
    std::vector<std::string> added;
    /// The nearest line above that is not blank; empty if the diff does not show it.
    std::string above;
};

struct FileDiff {
    /// As the diff names it, without a/, b/ or the like. The new path if the file is new.
    std::string path;
    /// Created, deleted, renamed, binary, or changed in mode.
    bool whole = false;
    std::vector<Edit> edits;
};

/// Reads a unified diff, as `git diff` and `diff -ru` write it. `name` is for messages.
std::vector<FileDiff> parse_diff(std::string_view text, const std::string& name);

}  // namespace sbstlab::suites
