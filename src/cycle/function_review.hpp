#pragma once

#include "cycle/testbed.hpp"
#include "program/input_table.hpp"

namespace sbstlab::cycle {

/// A test's genome for a version whose inputs it fits.
Genome genome_of(const Version& version, const InputCells& cells);
ProgramTest harness_test(const Genome& genome);

/// Reviews a table of tests of the previous version. `added` receives a value for each input that
/// only the current version has: the one that keeps the most results as they were.
Review review_table(Testbed& bed, const TestTable& table, InputCells& added);

}  // namespace sbstlab::cycle
