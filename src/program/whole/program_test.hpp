#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace sbstlab {

/// Contents by path, relative to the folder in which a program runs.
using Files = std::map<std::string, std::string>;

/// One execution of a whole program, and what it should give.
struct ProgramTest {
    std::string name;
    /// Without the program's own name.
    std::vector<std::string> arguments;
    std::string input;
    Files files;

    std::optional<std::string> expected_output;
    std::optional<int> expected_status;
    /// One without content must be gone. Files that are not named do not matter.
    std::map<std::string, std::optional<std::string>> expected_files;

    /// The test's first and last line in the file that it was read from.
    Location where;
    int last_line = 0;

    /// It expects a file to stay as it was given.
    bool keeps(const std::string& path) const;
};

/// Reads a file in the format of docs/programs.md#tests.
std::vector<ProgramTest> read_program_tests(const std::filesystem::path& path);

/// What can stand in place of the test's lines.
std::string write_program_test(const ProgramTest& test);
std::string write_program_tests(std::span<const ProgramTest> tests);

/// Reads a universe file of the Software-artifact Infrastructure Repository: each line is the rest
/// of a shell command, and the files that it names lie in `inputs`. Tests are named t1, t2, ...
std::vector<ProgramTest> read_universe(const std::filesystem::path& path,
                                       const std::filesystem::path& inputs);

/// True for a path that names a file below the folder that it starts from.
bool is_inner_path(const std::string& path);

}  // namespace sbstlab
