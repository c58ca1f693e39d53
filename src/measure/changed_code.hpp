#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "program/whole/built_program.hpp"

namespace sbstlab::measure {

/// Indices into now's Description::lines: the edited lines of changed functions, and the first of
/// each. That one stands for edits that no line shows, such as a deletion or another macro.
std::vector<std::size_t> changed_lines(const BuiltProgram& now, const BuiltProgram& before);

/// As typed, each once.
struct Literals {
    std::vector<std::string> numbers;
    std::vector<std::string> letters;
    /// Strings without spaces, escapes or formats.
    std::vector<std::string> words;
};

/// Those on the lines that `program` has and `other` lacks.
Literals edited_literals(const BuiltProgram& program, const BuiltProgram& other);

/// As `diff -u` writes it, with `label` as the name on both sides. Empty if they are the same.
std::string unified_diff(const std::filesystem::path& from, const std::filesystem::path& to,
                         const std::string& label);

}  // namespace sbstlab::measure
