#include "report/data/details.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sbstlab::report {
namespace {

const DetailColumn* column_named(const DetailRows& rows, const std::string& name) {
    const auto& declared = rows.table.columns;
    const std::size_t position =
        std::ranges::find(declared, name, &DetailTable::Column::name) - declared.begin();
    return position < rows.columns.size() ? &rows.columns[position] : nullptr;
}

}  // namespace

std::vector<double> DetailRows::numbers(const std::string& name) const {
    const DetailColumn* column = column_named(*this, name);
    if (const auto* reals = std::get_if<std::vector<double>>(column)) return *reals;
    if (const auto* whole = std::get_if<std::vector<std::int64_t>>(column))
        return {whole->begin(), whole->end()};
    return {};
}

std::vector<std::string> DetailRows::texts(const std::string& name) const {
    if (const auto* words = std::get_if<std::vector<std::string>>(column_named(*this, name)))
        return *words;
    std::vector<std::string> digits;
    for (const double number : numbers(name)) digits.push_back(fmt::format("{:.17g}", number));
    return digits;
}

}  // namespace sbstlab::report
