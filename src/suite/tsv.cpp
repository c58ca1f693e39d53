#include "suite/tsv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <fstream>
#include <numeric>

#include "core/table.hpp"
#include "core/text.hpp"

namespace sbstlab::suites {
namespace {

/// SIZE_MAX for a heading that the row lacks.
std::vector<std::size_t> columns_named(const Cells& row, const Cells& headings) {
    std::vector<std::size_t> columns;
    for (const std::string& heading : headings) {
        const auto found = std::ranges::find(row, plain_heading(heading), plain_heading);
        columns.push_back(found == row.end() ? SIZE_MAX : found - row.begin());
    }
    return columns;
}

}  // namespace

void require_text(const std::filesystem::path& path) {
    if (!is_regular_file(path)) return;
    std::string start(64, ' ');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    if (decode_text(start).find('\0') == std::string::npos) return;
    throw InputError({path.string()},
                     "this is not text, or is UTF-16 without a byte order mark; save it as UTF-8");
}

void for_each_record(const std::filesystem::path& path, const Cells& headings, std::size_t required,
                     const std::function<void(const Cells&, const Location&)>& visit) {
    std::vector<std::size_t> columns(headings.size());
    std::iota(columns.begin(), columns.end(), 0);
    if (file_size(path) == 0) throw InputError({path.string()}, "the file is empty");
    bool started = false;
    bool has_header = false;
    Cells cells(headings.size());
    for_each_row(path, [&](const TableRow& row) {
        const auto is_id = [](const std::string& cell) { return parse_integer(cell).has_value(); };
        started = started || has_header || std::ranges::any_of(row.cells, is_id);
        if (!started) {
            const auto named = columns_named(row.cells, headings);
            has_header = std::ranges::count(std::span(named).first(required), SIZE_MAX) == 0;
            if (has_header) columns = named;
            return;
        }
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (i < required && columns[i] >= row.cells.size()) {
                throw InputError(row.where,
                                 fmt::format("expected the columns {}",
                                             fmt::join(std::span(headings).first(required), ", ")));
            }
            cells[i] = columns[i] < row.cells.size() ? row.cells[columns[i]] : "";
        }
        visit(cells, row.where);
    });
}

UnitId id_in(const std::string& cell, const Location& where) {
    const auto id = parse_integer(cell);
    if (!id || *id < 0 || *id > UINT64_MAX)
        throw InputError(where, fmt::format("'{:.40}' is not an id", cell));
    return static_cast<UnitId>(*id);
}

std::string plain_heading(std::string_view cell) {
    std::string letters = lower_case(cell);
    std::erase_if(letters, [](char c) { return c == ' ' || c == '_' || c == '-'; });
    return letters;
}

std::string tsv_cell(std::string_view text) {
    if (text.find_first_of("\t\n") == text.npos && !text.starts_with('"') &&
        trimmed(text) == text) {
        return std::string(text);
    }
    return '"' + boost::replace_all_copy(std::string(text), "\"", "\"\"") + '"';
}

}  // namespace sbstlab::suites
