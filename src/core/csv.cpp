#include "core/csv.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/text.hpp"

namespace sbstlab {
namespace {

bool reads_as_formula(std::string_view cell) {
    const auto first = cell.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos) return false;
    const char sign = cell[first];
    return sign == '=' || sign == '@' || ((sign == '+' || sign == '-') && !parse_real(cell));
}

/// Spreadsheets in many locales split at semicolons and tabs too.
bool needs_quotes(char c) {
    return c == ',' || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t';
}

template <class Number>
std::string_view digits_of(Number number, std::array<char, 32>& buffer) {
    return {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number).ptr};
}

}  // namespace

Csv& Csv::text(std::string_view cell) {
    const bool formula = reads_as_formula(cell);
    if (!formula && std::ranges::none_of(cell, [](char c) { return needs_quotes(c); })) {
        return field(cell);
    }
    field(formula ? "\"'" : "\"");
    for (const char c : cell) bytes_.append(c == '"' ? 2 : 1, c);
    bytes_ += '"';
    return *this;
}

Csv& Csv::number(double cell) {
    if (std::isnan(cell)) return empty();
    // The shortest form of 100000 is 1e+05, which readers would not take for a count.
    if (std::abs(cell) < 0x1p53 && cell == static_cast<double>(static_cast<std::int64_t>(cell))) {
        return integer(static_cast<std::int64_t>(cell));
    }
    std::array<char, 32> buffer;
    return field(digits_of(cell, buffer));
}

Csv& Csv::integer(std::int64_t cell) {
    std::array<char, 32> buffer;
    return field(digits_of(cell, buffer));
}

Csv& Csv::empty() { return field({}); }

Csv& Csv::end_row() {
    bytes_ += '\n';
    row_started_ = false;
    return *this;
}

Csv& Csv::field(std::string_view encoded) {
    if (row_started_) bytes_ += ',';
    bytes_ += encoded;
    row_started_ = true;
    return *this;
}

}  // namespace sbstlab
