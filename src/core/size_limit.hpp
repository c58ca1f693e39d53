#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "core/error.hpp"

namespace sbstlab {

// docs/limits.md states these.
inline constexpr std::uintmax_t largest_file = std::uintmax_t{8} << 30;
/// The sources of a program, or the files that its tests name.
inline constexpr std::uintmax_t largest_file_set = std::uintmax_t{2} << 30;
/// XML and JSON, whose trees take many times the room of their text.
inline constexpr std::uintmax_t largest_report = 1 << 30;
/// Tests, diffs and C sources.
inline constexpr std::uintmax_t largest_listing = 256 << 20;

inline constexpr std::size_t most_files_in_set = 200'000;

/// Throws an InputError that says "`subject` larger than 16 MB", if it is.
void check_size(std::uintmax_t bytes, std::uintmax_t most, const Location& where,
                std::string_view subject = "it is");

/// Gives the path back. A file that cannot be read is left for its reader to refuse.
std::filesystem::path within(std::uintmax_t most, const std::filesystem::path& file);

/// Reads the files that tests name. Each test holds its own copy, so each reading counts.
class NamedFiles {
public:
    /// `where` names it. Throws if it is no file.
    std::string read(const std::filesystem::path& file, const Location& where);

private:
    std::uintmax_t bytes_ = 0;
};

}  // namespace sbstlab
