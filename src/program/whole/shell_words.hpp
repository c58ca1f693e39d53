#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace sbstlab {

struct ShellWords {
    std::vector<std::string> words;
    /// The word after `<`.
    std::optional<std::string> input;
};

/// Splits and unquotes a line as Bash does, `$'\x00'` included. Nothing is expanded, and what only
/// a shell could do, such as a pipe, is an error.
ShellWords split_shell_words(std::string_view line, const Location& where);

/// Throws unless a program can get these words.
void check_arguments(const std::vector<std::string>& words, const Location& where);

/// The word in printable ASCII, such that Bash and split_shell_words read it back.
std::string quote_shell_word(std::string_view word);

}  // namespace sbstlab
