#include "core/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdint>

namespace sbstlab {
namespace {

template <class Number, class... Format>
std::optional<Number> parse_whole_text(std::string_view text, Format... format) {
    Number number{};
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(&*text.begin(), last, number, format...);
    if (error != std::errc() || end != last) return std::nullopt;
    return number;
}

std::string without_decoration(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    std::string digits(text);
    if (!text.starts_with('_')) std::erase(digits, '_');
    return digits;
}

}  // namespace

std::optional<WideInteger> parse_integer(std::string_view text) {
    const std::string plain = without_decoration(text);
    std::string_view digits = plain;
    const bool negative = digits.starts_with('-');
    if (negative) digits.remove_prefix(1);
    const bool hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
    if (hexadecimal) digits.remove_prefix(2);
    if (const auto magnitude = parse_whole_text<std::uint64_t>(digits, hexadecimal ? 16 : 10)) {
        return negative ? -WideInteger{*magnitude} : WideInteger{*magnitude};
    }
    // 20.000 is twenty in some countries and twenty thousand in others.
    if (digits.size() > 4 && digits.size() < 8 && digits.ends_with(".000")) return std::nullopt;
    const auto real = parse_real(text);
    if (real && *real == std::floor(*real) && std::abs(*real) <= 1e18) {
        return static_cast<WideInteger>(*real);
    }
    return std::nullopt;
}

std::optional<double> parse_real(std::string_view text) {
    const auto number = parse_whole_text<double>(without_decoration(text));
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
    return lower;
}

}  // namespace sbstlab
