#include <fmt/format.h>

#include <algorithm>

#include "core/table.hpp"
#include "core/text.hpp"
#include "suite/import/reading.hpp"
#include "suite/line_files.hpp"

namespace sbstlab::suites {
namespace {

/// Whether a cell says yes. A count above 0 does.
std::optional<bool> cell_mark(const std::string& cell) {
    if (cell.empty() || cell == "0") return false;
    if (cell == "1") return true;
    const std::string word = lower_case(cell);
    if (word == "x" || word == "true" || word == "yes") return true;
    if (word == "false" || word == "no") return false;
    const auto number = parse_real(cell);
    return number && *number >= 0 ? std::optional(*number > 0) : std::nullopt;
}

/// Counts are left out, since they look like the ids in a header.
bool is_plain_mark(const std::string& cell) {
    return cell_mark(cell) && parse_real(cell).value_or(0) <= 1;
}

/// Which parts of a table are labels.
struct TableShape {
    /// The first line after any titles, which have one cell at most.
    int first_line = 0;
    std::size_t width = 0;
    bool header = false;
    bool row_labels = false;
};

bool is_title_row(const std::vector<std::string>& cells) {
    return !cell_mark(cells[0]) &&
           std::all_of(cells.begin() + 1, cells.end(), std::mem_fn(&std::string::empty));
}

TableShape shape_by_first_row(const TableRow& row) {
    const auto& cells = row.cells;
    const auto rest = std::span(cells).subspan(1);
    const bool marks = std::ranges::all_of(rest, is_plain_mark);
    // An empty first cell is a corner, unless it is a blank among other marks.
    const bool corner = is_test_heading(cells[0]) && !(cells[0].empty() && marks);
    const bool counts =
        std::ranges::all_of(rest, [](auto& cell) { return cell_mark(cell).has_value(); });
    if (counts && !marks && !corner) {
        throw InputError(row.where,
                         "this row could be a header or counts; start the table with "
                         "a header whose first cell is empty or 'test'");
    }
    return {row.where.line, cells.size(), corner || !marks,
            corner || (marks && !is_plain_mark(cells[0]))};
}

/// Visits a labelled table without the empty columns to its left.
class IndentedTable {
public:
    explicit IndentedTable(const std::filesystem::path& path) : path_(path) {
        bool labelled = false;
        for_each_row(path, [&](const TableRow& row) {
            if (is_title_row(row.cells)) return;
            const auto first = std::ranges::find_if_not(row.cells, &std::string::empty);
            indent_ = std::min(indent_, first - row.cells.begin());
            labelled = labelled || !is_plain_mark(*first);
        });
        if (!labelled) indent_ = 0;
    }

    const std::filesystem::path& path() const { return path_; }

    void visit(const std::function<void(const TableRow&)>& visit_row) const {
        for_each_row(path_, [&](const TableRow& row) {
            if (indent_ == 0 || !row.cells[0].empty()) {
                visit_row(row);
            } else {
                visit_row({row.where, {row.cells.begin() + indent_, row.cells.end()}});
            }
        });
    }

private:
    std::filesystem::path path_;
    std::ptrdiff_t indent_ = PTRDIFF_MAX;
};

/// A spreadsheet's last row or column of sums would look like a test that covers everything.
bool is_total(const std::string& label) {
    const std::string word = lower_case(label);
    return word == "total" || word == "totals" || word == "grand total" || word == "sum";
}

TableShape shape_of(const IndentedTable& table) {
    TableShape shape;
    std::size_t rows = 0;
    std::size_t labels = 0;
    table.visit([&](const TableRow& row) {
        if (shape.first_line == 0) {
            if (!is_title_row(row.cells)) shape = shape_by_first_row(row);
            return;
        }
        ++rows;
        labels += is_plain_mark(row.cells[0]) ? 0 : 1;
    });
    if (shape.first_line == 0) throw InputError({table.path().string(), 1}, "found no table");
    // A few words in a column of marks are stray tokens.
    shape.row_labels |= 2 * labels > rows;
    return shape;
}

/// The labels themselves if all are different whole numbers, else 1, 2, ... with the labels as
/// names.
std::vector<UnitId> ids_for(const std::vector<std::string>& labels, const std::string& stem,
                            Draft& draft) {
    std::vector<UnitId> ids;
    for (const std::string& label : labels) {
        if (const auto id = parse_integer(label); id && *id >= 0)
            ids.push_back(static_cast<UnitId>(*id));
    }
    if (std::set(ids.begin(), ids.end()).size() == labels.size()) return ids;
    ids.clear();
    for (const std::string& label : labels) {
        ids.push_back(ids.size() + 1);
        if (!label.empty()) draft.locations.push_back({ids.back(), "", 0, 0, stem, label});
    }
    return ids;
}

/// Marks by position, and the labels of both axes.
struct MarkedTable {
    std::vector<std::string> rows, columns;
    Lists marks;
    /// The labels of what was left out as totals.
    std::vector<std::string> totals;
};

/// Totals mark the rows that have another mark, which a unit called `sum` seldom does.
bool last_column_adds_up(const IndentedTable& file, const TableShape& shape) {
    const auto says_yes = [](const std::string& cell) { return cell_mark(cell).value_or(false); };
    bool adds_up = true;
    file.visit([&](const TableRow& row) {
        const auto& cells = row.cells;
        if (row.where.line <= shape.first_line || cells.size() != shape.width) return;
        const bool marked =
            std::any_of(cells.begin() + (shape.row_labels ? 1 : 0), cells.end() - 1, says_yes);
        adds_up &= is_total(cells[0]) || cell_mark(cells.back()).value_or(marked) == marked;
    });
    return adds_up;
}

/// The same of a row, whose marks are those of all others together.
void drop_row_of_totals(MarkedTable& table) {
    if (table.rows.empty() || !is_total(table.rows.back())) return;
    const std::size_t last = table.rows.size() - 1;
    std::vector<bool> above(table.columns.size()), own(above);
    for (std::size_t i = 0; i < table.marks.items.size(); ++i)
        (i < table.marks.starts[last] ? above : own)[table.marks.items[i]] = true;
    if (above != own) return;
    table.totals.push_back(table.rows.back());
    table.rows.pop_back();
    table.marks.starts.pop_back();
    table.marks.items.resize(table.marks.starts.back());
}

MarkedTable read_wide_table(const std::filesystem::path& path) {
    const IndentedTable file(path);
    const TableShape shape = shape_of(file);
    const std::size_t first = shape.row_labels ? 1 : 0;
    MarkedTable table{{}, std::vector<std::string>(shape.width - first)};
    file.visit([&](const TableRow& row) {
        const auto& cells = row.cells;
        if (row.where.line < shape.first_line) return;
        if (cells.size() != shape.width) {
            throw InputError(row.where, fmt::format("this row has {} cells and line {} has {}",
                                                    cells.size(), shape.first_line, shape.width));
        }
        if (row.where.line == shape.first_line && shape.header) {
            table.columns.assign(cells.begin() + static_cast<std::ptrdiff_t>(first), cells.end());
            if (!table.columns.empty() && is_total(cells.back()) &&
                last_column_adds_up(file, shape)) {
                table.totals.push_back(cells.back());
                table.columns.pop_back();
            }
            return;
        }
        for (std::size_t i = first; i < first + table.columns.size(); ++i) {
            const auto mark = cell_mark(cells[i]);
            if (!mark || (cells.size() == 2 && !is_plain_mark(cells[i]))) {
                throw InputError(
                    row.where,
                    fmt::format("'{:.40}' in column {} is not a mark such as 0 or 1; for "
                                "rows of a test and a unit, use --pairs",
                                cells[i], i + 1));
            }
            if (*mark) table.marks.items.push_back(i - first);
        }
        table.marks.end_list();
        table.rows.push_back(shape.row_labels ? cells[0] : "");
    });
    drop_row_of_totals(table);
    return table;
}

/// Where the tests and the units stand in a table of pairs.
struct PairColumns {
    int header_line = 0;
    int last_line = 0;
    std::size_t test = 0;
    std::size_t unit = 1;
};

/// A header is one of the first rows. It names the column of tests, or has a word above numbers.
PairColumns pair_columns(const std::filesystem::path& path) {
    constexpr std::size_t most_title_rows = 5;
    std::vector<TableRow> top;
    std::size_t named_units = 0;
    int last = 0;
    for_each_row(path, [&](const TableRow& row) {
        last = row.where.line;
        if (top.size() <= most_title_rows) top.push_back(row);
        if (row.cells.size() > 1 && !row.cells[1].empty() && !parse_real(row.cells[1]))
            ++named_units;
    });
    const auto is_word = [](const std::string& cell) { return !cell.empty() && !parse_real(cell); };
    for (const auto& [where, cells] : top) {
        const auto first = std::ranges::find_if(cells, is_word);
        if (cells.end() - first < 2 || !is_word(first[1])) continue;
        const std::size_t left = first - cells.begin();
        if (is_test_heading(first[1]) && plain_heading(first[1]).starts_with("test"))
            return {where.line, last, left + 1, left};
        const bool above_numbers =
            named_units == 1 && where.line == top[0].where.line && where.line < last;
        if (is_test_heading(first[0]) || above_numbers) return {where.line, last, left, left + 1};
    }
    return {!top.empty() && is_test_heading(top[0].cells[0]) ? top[0].where.line : 0, last};
}

/// Whether the cell counts the pairs above it, or adds up their ids.
bool sums_up(const std::string& cell, const MarkedTable& table, const std::vector<Order>& marks) {
    double count = 0;
    double sum = 0;
    for (const Order& row : marks) {
        count += static_cast<double>(row.size());
        for (const std::uint32_t unit : row) sum += parse_real(table.columns[unit]).value_or(0);
    }
    return cell.empty() || parse_real(cell) == count || parse_real(cell) == sum;
}

MarkedTable read_pairs(const std::filesystem::path& path) {
    const PairColumns at = pair_columns(path);
    MarkedTable table;
    std::unordered_map<std::string, std::uint32_t> rows, columns;
    std::vector<Order> marks;
    for_each_row(path, [&](const TableRow& row) {
        const std::size_t filled = row.cells.size() - std::ranges::count(row.cells, "");
        if (row.where.line < at.header_line && filled > 1) {
            throw InputError(row.where,
                             fmt::format("this could be a pair, or a title above the header in "
                                         "line {}; start the table with its header",
                                         at.header_line));
        }
        if (row.where.line <= at.header_line || (marks.empty() && row.cells.size() == 1)) return;
        if (row.cells.size() <= std::max(at.test, at.unit) || row.cells[at.test].empty() ||
            filled > (row.cells[at.unit].empty() ? 1 : 2)) {
            throw InputError(row.where, "expected a test and a unit, and no other column");
        }
        const std::string& unit = row.cells[at.unit];
        if (row.where.line == at.last_line && is_total(row.cells[at.test]) &&
            !rows.contains(row.cells[at.test]) && sums_up(unit, table, marks))
            return table.totals.push_back(row.cells[at.test]);
        const auto number = [](const std::string& label, auto& known,
                               std::vector<std::string>& labels) {
            const auto [entry, fresh] = known.try_emplace(label, labels.size());
            if (fresh) labels.push_back(label);
            return entry->second;
        };
        const std::uint32_t test = number(row.cells[at.test], rows, table.rows);
        marks.resize(table.rows.size());
        if (!unit.empty()) marks[test].push_back(number(unit, columns, table.columns));
    });
    for (const Order& row : marks) {
        table.marks.items.insert(table.marks.items.end(), row.begin(), row.end());
        table.marks.end_list();
    }
    return table;
}

}  // namespace

Draft import_csv(const ImportRequest& request) {
    const auto& path = only_path(request);
    require_text(path);
    auto table = request.pairs ? read_pairs(path) : read_wide_table(path);
    if (request.transposed) {
        table.marks = table.marks.inverted(table.columns.size());
        table.rows.swap(table.columns);
    }
    const std::string stem = request.stem.empty() ? "line" : request.stem;
    Draft draft{{}, {stem}};
    for (const std::string& label : table.totals)
        draft.remarks.push_back(fmt::format("'{}' is left out, since it holds totals", label));
    const auto ids = ids_for(table.columns, stem, draft);
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        auto& own = draft.tests.emplace_back(DraftTest{table.rows[row]}).ids[stem];
        for (const std::uint32_t column : table.marks[row]) own.push_back(ids[column]);
    }
    return draft;
}

}  // namespace sbstlab::suites
