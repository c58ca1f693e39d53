#include "suite/locations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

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
    const auto add = [&](const Cells& cells, const Location& where) {
        locations.push_back({id_in(cells[0], where), cells[1], line_number_in(cells[2], where),
                             line_number_in(cells[3], where),
                             cells[4].empty() ? default_unit : lower_case(cells[4]), cells[5],
                             line_number_in(cells[6], where)});
        std::ranges::replace(locations.back().file, '\\', '/');
    };
    for_each_record(path, {"id", "file", "line", "last_line", "unit", "name", "indent"}, 3, add);
    return locations;
}

std::string format_locations(const std::vector<UnitLocation>& locations) {
    const auto known = [](std::int64_t line) { return line == 0 ? "" : std::to_string(line); };
    const bool indents = std::ranges::any_of(locations, &UnitLocation::indent);
    std::string text =
        fmt::format("id\tfile\tline\tlast_line\tunit\tname{}\n", indents ? "\tindent" : "");
    for (const UnitLocation& at : locations) {
        text += fmt::format("{}\t{}\t{}\t{}\t{}\t{}{}\n", at.id, tsv_cell(at.file), known(at.line),
                            known(at.last_line), at.unit, tsv_cell(at.name),
                            indents ? '\t' + known(at.indent) : "");
    }
    return text;
}

}  // namespace sbstlab::suites
