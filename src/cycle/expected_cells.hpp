// What a function's tests expect, as further columns of their CSV file.
#pragma once

#include <optional>
#include <string>

#include "instrument/description.hpp"
#include "measure/results.hpp"

namespace sbstlab::cycle {

/// `expected` for the returned value, else such as `expected cells`.
std::string expected_heading(const std::string& result, const Signature& signature);
/// The result that a heading speaks of, if it does. `result` alone is the returned value too.
std::optional<std::string> expected_result(const std::string& heading, const Signature& signature);

std::string expected_cell(const measure::Result& result, bool decimal_commas = false);
/// A number may be typed in any form, as an enumerator, or as true or false.
bool cell_matches(std::string_view cell, const measure::Result& result, const Signature& signature);

}  // namespace sbstlab::cycle
