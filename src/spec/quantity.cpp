#include "spec/quantity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.hpp"

namespace sbstlab {
namespace {

/// A positive number times its unit, or 0 if the text is no such thing.
double parse_quantity(const std::string& typed, const std::map<std::string, double>& units) {
    std::string text = lower_case(typed);
    std::erase(text, ' ');
    const std::size_t end = text.find_last_of("0123456789") + 1;
    const auto number = parse_real(text.substr(0, end));
    const auto unit = units.find(text.substr(end));
    return number && *number > 0 && unit != units.end() ? *number * unit->second : 0;
}

double parse_clock_time(std::string_view text) {
    double seconds = 0;
    for (int field = 0; field < 3; ++field) {
        const std::size_t end = std::min(text.find(':'), text.size());
        const auto number = parse_real(text.substr(0, end));
        if (!number || *number < 0) return 0;
        seconds = seconds * 60 + *number;
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return seconds;
}

}  // namespace

double read_duration(const Value& value) {
    static const std::map<std::string, double> units{
        {"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    const std::string& text = value.text();
    const double seconds =
        std::ranges::count(text, ':') == 2 ? parse_clock_time(text) : parse_quantity(text, units);
    if (seconds > 0 && seconds <= 365 * 86400.0) return seconds;
    value.fail(fmt::format(
        "'{}' is not a time of at most a year; write it as 500ms, 90s, 10min, 2h or 1:30:00",
        text));
}

std::int64_t read_byte_size(const Value& value) {
    std::map<std::string, double> units;
    double factor = 1;
    for (const std::string prefix : {"k", "m", "g", "t"}) {
        factor *= 1024;
        for (const char* ending : {"", "b", "ib"}) units[prefix + ending] = factor;
    }
    const double bytes = parse_quantity(value.text(), units);
    if (bytes >= 1 && bytes <= 0x1p60) return static_cast<std::int64_t>(bytes);
    value.fail(fmt::format("'{}' is not a size; write it as 512M or 2G", value.text()));
}

std::string show_duration(double seconds) {
    if (seconds < 1e-3) return fmt::format("{:.3g} µs", seconds * 1e6);
    if (seconds < 0.1) return fmt::format("{:.3g} ms", seconds * 1e3);
    if (seconds < 59.95) return fmt::format("{:.1f} s", seconds);
    const auto whole = std::llround(std::min(seconds, 1e15));
    if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
    if (whole < 2 * 86400) return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
    return fmt::format("{} d {} h", whole / 86400, whole / 3600 % 24);
}

std::string show_pace(double runs_per_second, std::uint64_t pending) {
    return fmt::format("{:.{}f} runs/s, ETA {}", runs_per_second, runs_per_second < 100 ? 2 : 0,
                       show_duration(static_cast<double>(pending) / runs_per_second));
}

std::string show_count(std::uint64_t count, std::string_view noun) {
    const std::string digits = fmt::format("{}", fmt::group_digits(count));
    return noun.empty() ? digits : fmt::format("{} {}{}", digits, noun, count == 1 ? "" : "s");
}

}  // namespace sbstlab
