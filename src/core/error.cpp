#include "core/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace sbstlab {
namespace {

constexpr std::size_t longest_quoted_name = 80;
constexpr std::size_t longest_message = 8000;

/// Edit distance that ignores letter case.
std::size_t spelling_distance(std::string_view from, std::string_view to) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (lower(letter) == lower(to[j - 1]) ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

/// A message may quote a user's line, of any length. Both of its ends say what is wrong.
std::string shortened(std::string text) {
    const auto letter_at = [&](std::size_t at) {
        while (at > 0 && (text[at] & 0xc0) == 0x80) --at;
        return at;
    };
    if (text.size() <= longest_message) return text;
    const std::size_t cut = letter_at(longest_message / 2);
    const std::size_t resumed = std::max(cut, letter_at(text.size() - longest_message / 2));
    return text.replace(cut, resumed - cut, " [...] ");
}

std::string located(const Location& where, const std::string& message) {
    if (where.file.empty()) return message;
    if (where.line == 0) return fmt::format("{}: {}", where.file, message);
    return fmt::format("{}:{}: {}", where.file, where.line, message);
}

}  // namespace

InputError::InputError(const Location& where, const std::string& message)
    : std::runtime_error(shortened(located(where, message))), has_location_(!where.file.empty()) {}

std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string>& allowed) {
    name = name.substr(0, longest_quoted_name);
    if (allowed.empty()) return fmt::format("unknown {} '{}'; none is allowed here", what, name);
    const std::string& nearest = *std::ranges::min_element(
        allowed, {}, [&](const std::string& known) { return spelling_distance(name, known); });
    const bool close =
        2 * spelling_distance(name, nearest) <= std::max(name.size(), nearest.size()) + 1;
    return fmt::format("unknown {} '{}'{} Allowed: {}", what, name,
                       close ? fmt::format("; did you mean '{}'?", nearest) : ".",
                       fmt::join(allowed, ", "));
}

}  // namespace sbstlab
