#include "program/input_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/csv.hpp"
#include "core/decimal_marks.hpp"
#include "core/size_limit.hpp"
#include "core/text.hpp"

namespace sbstlab {
namespace {

std::string part_name(const Input& whole, const std::string& name, std::size_t index) {
    if (whole.kind == Input::Kind::record)
        return (name.empty() ? "" : name + ".") + whole.parts[index].name;
    return whole.is_single ? name : fmt::format("{}[{}]", name, index);
}

Input as_record(const InputModel& model) {
    return {.kind = Input::Kind::record, .parts = model.parameters};
}

/// Lengths have columns too, so that a file may list every argument. They follow from the rest.
template <class Visit>
void for_each_column(const Input& input, const std::string& name, const Visit& visit) {
    if (input.kind == Input::Kind::scalar || input.is_text || input.kind == Input::Kind::length)
        return visit(name, input);
    for (std::size_t i = 0; i < input.parts.size(); ++i)
        for_each_column(input.parts[i], part_name(input, name, i), visit);
}

/// All that a heading can name.
struct KnownColumns {
    explicit KnownColumns(const InputModel& model) {
        for_each_column(as_record(model), "", [&](const std::string& name, const Input& input) {
            names.push_back(name);
            by_heading[name] = name;
            by_heading.try_emplace(lower_case(name), name);
            if (input.type->kind == CType::Kind::real) of_reals.insert(name);
        });
    }

    /// Whatever its letter case; empty if none.
    std::string named_by(const std::string& heading) const {
        auto found = by_heading.find(heading);
        if (found == by_heading.end()) found = by_heading.find(lower_case(heading));
        return found == by_heading.end() ? "" : found->second;
    }

    std::vector<std::string> names;
    std::map<std::string, std::string> by_heading;
    std::set<std::string> of_reals;
};

constexpr const char* number_heading = "test #";

/// An empty cell is an absent value, so the empty string needs a spelling.
constexpr std::string_view empty_string = "\\e";

void write_cells(const Input& input, const std::string& name, const Word* genome,
                 InputCells& cells) {
    if (input.kind == Input::Kind::scalar) {
        cells[name] = show_number(input.number.get(genome), *input.type);
        return;
    }
    const bool is_record = input.kind == Input::Kind::record;
    if (!is_record && (input.present.get(genome) == 0 || input.is_output)) return;
    if (input.is_text) {
        cells[name] = escape_bytes(input.bytes(genome));
        return;
    }
    for (std::size_t i = 0; i < (is_record ? input.parts.size() : input.length(genome)); ++i) {
        write_cells(input.parts[i], part_name(input, name, i), genome, cells);
    }
}

struct CellReader {
    const InputCells& cells;
    Word* genome;
    /// The first value that had to be changed to fit.
    std::string problem;

    void set(const Scalar& scalar, Number value, const CType& type, const std::string& what) {
        const Number nearest = scalar.domain().nearest(value);
        if (nearest != value && problem.empty()) {
            problem = fmt::format("{} is {}; the manifest's inputs allow {}", what,
                                  show_number(value, type), scalar.domain().describe(type));
        }
        scalar.set(genome, nearest);
    }

    bool has_any(const Input& input, const std::string& name) const {
        if (input.kind == Input::Kind::scalar || input.is_text) return cells.contains(name);
        for (std::size_t i = 0; i < input.parts.size(); ++i) {
            if (has_any(input.parts[i], part_name(input, name, i))) return true;
        }
        return false;
    }

    void read_scalar(const Input& input, const std::string& name) {
        const Domain& domain = input.number.domain();
        const auto cell = cells.find(name);
        const auto value =
            cell == cells.end() ? std::nullopt : Domain::parse(cell->second, *input.type);
        if (!value && problem.empty() && (cell != cells.end() || domain.listed.size() != 1)) {
            problem = cell == cells.end() ? "there is no value for " + name
                                          : fmt::format("{} is '{}', which is no {}", name,
                                                        cell->second, input.type->spelling);
        }
        set(input.number, value.value_or(domain.nearest(0)), *input.type, name);
    }

    void read_elements(const Input& input, const std::string& name) {
        static const CType count{CType::Kind::integer, "", 32};
        const bool given = has_any(input, name);
        input.present.set(genome, input.present.domain().nearest(given ? 1 : 0));
        if (input.present.get(genome) == 0) return;
        const std::string bytes = input.is_text && given ? unescape_bytes(cells.at(name)) : "";
        std::size_t length = input.is_text ? bytes.size() : input.parts.size();
        while (!input.is_text && length > 0 &&
               !has_any(input.parts[length - 1], part_name(input, name, length - 1)))
            --length;
        if (given) set(input.number, length, count, "the length of " + name);
        for (std::size_t i = 0; i < input.length(genome); ++i) {
            const Input& part = input.parts[i];
            if (!input.is_text) {
                read(part, part_name(input, name, i));
            } else if (i < bytes.size()) {
                set(part.number, static_cast<unsigned char>(bytes[i]), count,
                    fmt::format("byte {} of {}", i + 1, name));
            } else {
                read_scalar(part, name + "'s characters");
            }
        }
    }

    void read(const Input& input, const std::string& name) {
        if (input.kind == Input::Kind::scalar) {
            read_scalar(input, name);
        } else if (input.kind == Input::Kind::record) {
            for (std::size_t i = 0; i < input.parts.size(); ++i)
                read(input.parts[i], part_name(input, name, i));
        } else if (input.is_output) {
            // A buffer whose size is an argument too is as large as it may be.
            input.present.set(genome, 1);
            input.number.set(genome, input.number.domain().high);
        } else if (input.kind != Input::Kind::zero && input.kind != Input::Kind::length) {
            read_elements(input, name);
        }
    }
};

/// Empty if the row is no header. Other columns, such as an expected result, are passed over.
std::vector<std::string> read_header(const TableRow& row, const KnownColumns& columns) {
    std::vector<std::string> header;
    std::set<std::string> seen;
    if (std::ranges::any_of(row.cells,
                            [](const auto& cell) { return parse_real(cell).has_value(); }))
        return {};
    for (const std::string& heading : row.cells) {
        header.push_back(columns.named_by(heading));
        if (!header.back().empty() && !seen.insert(header.back()).second) {
            throw InputError(row.where, fmt::format("the column '{}' stands twice", heading));
        }
    }
    return seen.empty() && row.cells[0] != number_heading ? std::vector<std::string>{} : header;
}

struct RowReader {
    const KnownColumns& known;
    const std::vector<std::string>& header;
    DecimalMarks of_inputs, of_others;

    InputCells read(const TableRow& row) {
        InputCells cells;
        for (std::size_t i = 0; i < row.cells.size(); ++i) {
            const std::string& cell = row.cells[i];
            if (cell.empty()) continue;
            if (i >= header.size()) {
                throw InputError(row.where, fmt::format("this row has more than the {} columns {}",
                                                        header.size(), fmt::join(header, ", ")));
            }
            if (header[i].empty()) {
                of_others.plain(cell, row.where);
            } else {
                const bool is_real = known.of_reals.contains(header[i]);
                cells[header[i]] = is_real ? of_inputs.plain(cell, row.where) : cell;
            }
        }
        return cells;
    }
};

}  // namespace

std::string escape_bytes(std::string_view bytes) {
    std::string text;
    for (const unsigned char byte : bytes) {
        // Spreadsheets trim spaces, and run what starts like a formula.
        const bool plain =
            byte > ' ' && byte <= '~' && byte != '\\' && (!text.empty() || std::isalnum(byte) != 0);
        text += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02x}", byte);
    }
    return text.empty() ? std::string(empty_string) : text;
}

std::string unescape_bytes(std::string_view cell) {
    std::string bytes;
    for (std::string_view text = cell == empty_string ? "" : cell; !text.empty();) {
        const auto code = text.starts_with("\\x") && text.size() >= 4
                              ? parse_integer("0x" + std::string(text.substr(2, 2)))
                              : std::nullopt;
        bytes += code ? static_cast<char>(*code) : text[0];
        text.remove_prefix(code ? 4 : 1);
    }
    return bytes;
}

std::vector<std::string> input_columns(const InputModel& model) {
    std::vector<std::string> columns;
    for_each_column(as_record(model), "", [&](const std::string& name, const Input& input) {
        if (input.kind != Input::Kind::length) columns.push_back(name);
    });
    return columns;
}

InputCells with_decimal_commas(const InputModel& model, InputCells cells) {
    for (const Input& parameter : model.parameters) {
        for_each_column(parameter, parameter.name, [&](const auto& name, const Input& input) {
            if (!input.is_text && cells.contains(name)) std::ranges::replace(cells[name], '.', ',');
        });
    }
    return cells;
}

InputCells to_cells(const InputModel& model, const Word* genome) {
    InputCells cells;
    for (const Input& input : model.parameters) write_cells(input, input.name, genome, cells);
    return cells;
}

void follow_renames(const InputModel& from, const InputModel& to, std::span<InputCells> tests) {
    for (std::size_t i = 0; i < std::min(from.parameters.size(), to.parameters.size()); ++i) {
        const std::string& was = from.parameters[i].name;
        const std::string& now = to.parameters[i].name;
        if (std::ranges::count(to.parameters, was, &Input::name) +
                std::ranges::count(from.parameters, now, &Input::name) >
            0)
            continue;
        for (InputCells& cells : tests) {
            for (const auto& [name, value] : InputCells(cells)) {
                if (name.substr(0, name.find_first_of(".[")) == was)
                    cells[now + name.substr(was.size())] = value;
            }
        }
    }
}

void append_genomes(const InputModel& model, std::span<const InputCells> tests,
                    std::vector<Word>& genomes) {
    for (const InputCells& cells : tests) {
        genomes.resize(genomes.size() + model.layout.width());
        CellReader reader{cells, &genomes[genomes.size() - model.layout.width()]};
        for (const Input& input : model.parameters) reader.read(input, input.name);
    }
}

std::string misfit(const InputModel& model, const InputCells& cells) {
    std::vector<Word> genome(model.layout.width());
    CellReader reader{cells, genome.data()};
    for (const Input& input : model.parameters) reader.read(input, input.name);
    return reader.problem;
}

TestTable read_test_table(const InputModel& model, const std::filesystem::path& path) {
    const KnownColumns columns(model);
    std::vector<TableRow> rows;
    for_each_row(within(largest_listing, path), [&](const TableRow& row) { rows.push_back(row); });

    // What stands above the header is a title. Without a header, columns follow the signature.
    auto first = std::ranges::find_if(
        rows, [&](const TableRow& row) { return !read_header(row, columns).empty(); });
    TestTable table{{{path, 0}, input_columns(model)}};
    if (first != rows.end()) table.header = *first;
    table.columns = first == rows.end() ? table.header.cells : read_header(*first, columns);
    first = first == rows.end() ? rows.begin() : first + 1;
    // An empty cell is a string too, so no row would show that its heading is mistyped.
    for (const Input& input : model.parameters) {
        if (input.is_text && input.number.domain().low < input.number.domain().high &&
            std::ranges::count(table.columns, input.name) == 0) {
            throw InputError(table.header.where, "there is no column for " + input.name);
        }
    }

    RowReader reader{columns, table.columns};
    for (TableRow& row : std::span(first, rows.end())) {
        if (row.cells[0].starts_with('#') && row.cells.size() < table.columns.size()) continue;
        const std::string problem = misfit(model, table.tests.emplace_back(reader.read(row)));
        if (!problem.empty()) {
            throw InputError(row.where, fmt::format("{}. The columns are {}", problem,
                                                    fmt::join(columns.names, ", ")));
        }
        table.rows.push_back(std::move(row));
    }
    reader.of_inputs.finish();
    table.has_decimal_commas = reader.of_inputs.has_commas() || reader.of_others.has_commas();
    return table;
}

std::string write_tests(const InputModel& model, std::span<const InputCells> tests,
                        const std::vector<std::string>& more) {
    std::vector<std::string> columns = input_columns(model);
    columns.insert(columns.end(), more.begin(), more.end());
    Csv csv;
    // The numbers keep a test whose every value is absent from being an empty row.
    csv.text(number_heading);
    for (const std::string& column : columns) csv.text(column);
    csv.end_row();
    for (std::int64_t number = 0; const InputCells& cells : tests) {
        csv.integer(++number);
        for (const std::string& column : columns)
            csv.text(cells.contains(column) ? cells.at(column) : "");
        csv.end_row();
    }
    return csv.bytes();
}

}  // namespace sbstlab
