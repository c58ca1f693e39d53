#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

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

/// Reads a CSV file with one test in each row. Throws unless each fits the model exactly.
std::vector<InputCells> read_tests(const InputModel& model, const std::filesystem::path& path);

std::string write_tests(const InputModel& model, std::span<const InputCells> tests);

}  // namespace sbstlab
