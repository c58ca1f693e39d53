#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "suite/matrix.hpp"

namespace sbstlab::suites {

/// For each column, the 1-based position of the first test in `order` that has it, or 0.
std::vector<std::uint32_t> first_positions(const Matrix& matrix, std::span<const TestIndex> order);

/// The tests of `order` that have a column which none before them has.
Order tests_that_add(const Matrix& matrix, std::span<const TestIndex> order);

/// APFD of faults, or APSC of statements, when `tests` tests run (Rothermel et al. 2001). Where
/// those tests miss something it is NAPFD (Qu, Cohen and Woolf 2007). With nothing to find it
/// is not_applicable.
double average_percentage(std::span<const std::uint32_t> positions, std::size_t tests);

/// APFDc (Elbaum, Malishevsky and Rothermel 2001) with equal severities. `costs` is by test.
double cost_cognizant_percentage(std::span<const std::uint32_t> positions,
                                 std::span<const TestIndex> order, std::span<const double> costs);

}  // namespace sbstlab::suites
