#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/output/document.hpp"

/// Numbers and phrases as a report words them. An undefined number is a dash, never "nan".
namespace sbstlab::report {

/// Four significant digits, or the whole part in full: 0.9516, 12.50, 20,100, 1.235e-05.
std::string number_text(double value);
std::string p_text(double p);
/// "95%"
std::string percent_text(double share);
/// "1 run", "1,200 runs"
std::string counted(std::size_t count, std::string_view noun);
/// "a, b and c", or "a, b, c, d and 7 more"
std::string listed(const std::vector<std::string>& names);

Cell word_cell(std::string text, Tone tone = Tone::plain);
Cell count_cell(std::size_t count);
Cell number_cell(const stats::Estimate& estimate, bool capped = false);
Cell number_cell(double value, bool capped = false);
/// With two significant digits, for what has a wide interval.
Cell rough_cell(const stats::Estimate& estimate, bool capped);
/// With two decimals: effect sizes, ranks, test statistics.
Cell ratio_cell(const stats::Estimate& estimate);
Cell ratio_cell(double value);
Cell p_cell(double p);

/// With its interval, if it has one: "0.71 [0.58, 0.82]".
std::string full_text(const Cell& cell);

}  // namespace sbstlab::report
