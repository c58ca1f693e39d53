#include "cycle/expected_cells.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>

#include "core/text.hpp"
#include "measure/harness.hpp"
#include "program/input_table.hpp"

namespace sbstlab::cycle {
namespace {

using Kind = measure::Result::Kind;

constexpr std::string_view expected_word = "expected";

std::optional<Number> number_named(std::string word, const Signature& signature) {
    static const CType truth{CType::Kind::integer, "", 1};
    if (const auto whole = Domain::parse(word, truth)) return whole;
    for (const CType& type : signature.types) {
        if (type.enumerators.contains(word)) return type.enumerators.at(word);
    }
    std::ranges::replace(word, ',', '.');
    return parse_real(word);
}

std::vector<std::string> words_of(std::string_view list) {
    std::vector<std::string> words;
    return boost::split(words, list, boost::is_space(), boost::token_compress_on);
}

}  // namespace

std::string expected_heading(const std::string& result, const Signature& signature) {
    return std::string(expected_word) +
           (result == measure::result_name(signature) ? "" : " " + result);
}

std::optional<std::string> expected_result(const std::string& heading, const Signature& signature) {
    std::string returned = measure::result_name(signature);
    const std::string plain = lower_case(heading);
    if (plain == returned) return returned;
    if (!plain.starts_with(expected_word)) return std::nullopt;
    const std::string rest =
        boost::trim_left_copy_if(heading.substr(expected_word.size()), boost::is_any_of(" _"));
    for (const char* known : {returned.c_str(), measure::status_result, measure::output_result}) {
        if (lower_case(rest) == known) return known;
    }
    return rest.empty() ? returned : rest;
}

std::string expected_cell(const measure::Result& result, bool decimal_commas) {
    if (result.kind == Kind::bytes) return escape_bytes(result.value);
    if (result.kind == Kind::text) return escape_bytes(unescape_bytes(result.value));
    return decimal_commas ? boost::replace_all_copy(result.value, ".", ",") : result.value;
}

bool cell_matches(std::string_view cell, const measure::Result& result,
                  const Signature& signature) {
    if (result.kind == Kind::bytes || result.kind == Kind::text)
        return escape_bytes(unescape_bytes(cell)) == expected_cell(result);
    // It keeps a spreadsheet from running a list that starts with a minus.
    if (cell.starts_with("'-")) cell.remove_prefix(1);
    // Spreadsheets keep 15 digits.
    const Number tolerance = result.kind == Kind::real || result.kind == Kind::reals       ? 1e-14
                             : result.kind == Kind::single || result.kind == Kind::singles ? 5e-7
                                                                                           : 0;
    return std::ranges::equal(
        words_of(cell), words_of(result.value), [&](const auto& typed, const auto& found) {
            const auto first = number_named(typed, signature);
            const auto second = number_named(found, signature);
            return boost::iequals(typed, found) ||
                   (first && second && std::abs(*first - *second) <= tolerance * std::abs(*second));
        });
}

}  // namespace sbstlab::cycle
