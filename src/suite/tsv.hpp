#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "suite/matrix.hpp"

namespace sbstlab::suites {

using Cells = std::vector<std::string>;

/// Throws for a workbook, or other bytes that would only give baffling complaints.
void require_text(const std::filesystem::path& path);

/// Visits the rows below any title and header, with their cells in the order of `headings`. The
/// first `required` columns must be there. A header that names those says where each column is.
void for_each_record(const std::filesystem::path& path, const Cells& headings, std::size_t required,
                     const std::function<void(const Cells&, const Location&)>& visit);

UnitId id_in(const std::string& cell, const Location& where);

/// In lower case, without spaces, dashes and underscores.
std::string plain_heading(std::string_view cell);

/// Quoted where it would not read back as it is.
std::string tsv_cell(std::string_view text);

}  // namespace sbstlab::suites
