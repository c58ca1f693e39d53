#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/table.hpp"
#include "program/inputs.hpp"

namespace sbstlab {

/// A test as text, by the names of its numbers and strings: `a`, `cells[3]`, `start.hour`. It can
/// be turned into the genome of any version. What lies past an array's length, or behind a null
/// pointer, is absent.
using InputCells = std::map<std::string, std::string>;

InputCells to_cells(const InputModel& model, const Word* genome);

/// A parameter whose name only `from` has becomes the one at its position that only `to` has.
void follow_renames(const InputModel& from, const InputModel& to, std::span<InputCells> tests);

/// Appends a genome for each test. A missing or impossible value becomes the nearest possible one.
void append_genomes(const InputModel& model, std::span<const InputCells> tests,
                    std::vector<Word>& genomes);

/// Why the test does not fit the model exactly; empty if it does.
std::string misfit(const InputModel& model, const InputCells& cells);

/// A CSV file with one test in each row.
struct TestTable {
    /// As typed. Without a header it has line 0, and the names of the inputs.
    TableRow header;
    /// For each heading, the input that it names, if any.
    std::vector<std::string> columns;
    std::vector<TableRow> rows;
    std::vector<InputCells> tests;
    /// In `rows`. The cells of `tests` have points.
    bool has_decimal_commas = false;
};

/// Throws unless each test fits the model exactly.
TestTable read_test_table(const InputModel& model, const std::filesystem::path& path);
inline std::vector<InputCells> read_tests(const InputModel& model,
                                          const std::filesystem::path& path) {
    return read_test_table(model, path).tests;
}

/// The names of all numbers and strings that a test can have, in the signature's order.
std::vector<std::string> input_columns(const InputModel& model);

InputCells with_decimal_commas(const InputModel& model, InputCells cells);

/// A string as a cell, with \xNN for what a spreadsheet would change.
std::string escape_bytes(std::string_view bytes);
std::string unescape_bytes(std::string_view cell);

/// `more` names further cells of the tests, which go to the right of the inputs.
std::string write_tests(const InputModel& model, std::span<const InputCells> tests,
                        const std::vector<std::string>& more = {});

}  // namespace sbstlab
