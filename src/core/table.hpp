#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace sbstlab {

/// A user's text file as UTF-8 with LF line ends. A byte order mark selects UTF-8 or UTF-16.
std::string read_text(const std::filesystem::path& path);
/// The same for bytes from elsewhere, such as a pipe.
std::string decode_text(std::string text);

/// Without their line ends. The last line need not have one.
std::vector<std::string_view> split_lines(std::string_view text);

/// Without spaces and tabs at either end.
std::string_view trimmed(std::string_view text);

/// Whichever of tab, semicolon and comma stands in the most lines.
char likeliest_separator(std::string_view text);

struct TableRow {
    Location where;
    /// Trimmed and unquoted.
    std::vector<std::string> cells;
};

/// Visits the rows of a CSV file (RFC 4180) that are not empty. With no `separator` given, it is
/// the likeliest.
void for_each_row(const std::filesystem::path& path,
                  const std::function<void(const TableRow&)>& visit, char separator = 0);

}  // namespace sbstlab
