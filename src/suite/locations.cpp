#include "suite/locations.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "core/table.hpp"
#include "core/text.hpp"
#include "suite/line_files.hpp"

namespace sbstlab::suites {
namespace {

std::int64_t line_number_in(const std::string& cell, const Location& where) {
    const auto number = cell.empty() ? 0 : parse_integer(cell);
    if (!number || *number < 0 || *number > std::numeric_limits<int>::max()) {
        throw InputError(where, fmt::format("'{:.40}' is not a line number", cell));
    }
    return static_cast<std::int64_t>(*number);
}

}  // namespace

std::vector<UnitLocation> read_locations(const std::filesystem::path& path,
                                         const std::string& default_unit) {
    std::vector<UnitLocation> locations;
    for_each_row(path, [&](const TableRow& row) {
        auto cells = row.cells;
        cells.resize(6);
        const bool heading = !parse_integer(cells[0]) && !parse_integer(cells[2]);
        if (locations.empty() && heading) return;
        const auto ids = parse_ids(cells[0], row.where);
        if (ids.size() != 1 || row.cells.size() < 3) {
            throw InputError(row.where, "expected the columns id, file and line");
        }
        std::ranges::replace(cells[1], '\\', '/');
        locations.push_back({ids[0], cells[1], line_number_in(cells[2], row.where),
                             line_number_in(cells[3], row.where),
                             cells[4].empty() ? default_unit : lower_case(cells[4]), cells[5]});
    });
    return locations;
}

std::string tsv_cell(std::string_view text) {
    if (text.find_first_of("\t\n") == text.npos && !text.starts_with('"') &&
        trimmed(text) == text) {
        return std::string(text);
    }
    return '"' + boost::replace_all_copy(std::string(text), "\"", "\"\"") + '"';
}

std::string format_locations(const std::vector<UnitLocation>& locations) {
    const auto known = [](std::int64_t line) { return line == 0 ? "" : std::to_string(line); };
    std::string text = "id\tfile\tline\tlast_line\tunit\tname\n";
    for (const UnitLocation& at : locations) {
        text += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\n", at.id, tsv_cell(at.file), known(at.line),
                            known(at.last_line), at.unit, tsv_cell(at.name));
    }
    return text;
}

}  // namespace sbstlab::suites
