#include "spec/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <numeric>

namespace sbstlab {
namespace {

using Values = std::vector<ParameterValue>;

/// Columns hold doubles, which are exact for whole numbers up to here.
constexpr std::int64_t largest_exact_integer = std::int64_t{1} << 53;
constexpr double grid_tolerance = 1e-9;

double round_to_digits(double number, int digits) {
    if (digits < 1) return 0;
    std::array<char, 32> text{};
    const char* end =
        std::to_chars(text.begin(), text.end(), number, std::chars_format::general, digits).ptr;
    std::from_chars(text.data(), end, number);
    return number + 0.0;
}

ParameterValue read_one(const Parameter& parameter, const Value& value) {
    if (value.is_empty()) value.fail("has no value. Allowed: " + parameter.allowed());
    ParameterValue read = parameter.read(value);
    if (parameter.kind == Parameter::Kind::integer) {
        value.integer(-largest_exact_integer, largest_exact_integer);
    }
    return read;
}

double read_number(const Parameter& parameter, const Value& value) {
    const ParameterValue read = read_one(parameter, value);
    const auto* whole = std::get_if<std::int64_t>(&read);
    return whole != nullptr ? static_cast<double>(*whole) : std::get<double>(read);
}

void check_point_count(double count, const Value& value) {
    if (count <= most_axis_points) return;
    value.fail(fmt::format("more than {} values on one axis", most_axis_points));
}

/// How many steps of a range lie between its bounds. With `step` the last may be a part of one.
double read_step_count(const Parameter& parameter, const SweptRange& interval, const Value& map) {
    const auto step = map.find("step");
    const auto count = map.find("count");
    if (step.has_value() == count.has_value()) map.fail("a range needs either step or count");
    if (count) return static_cast<double>(count->integer(2, most_axis_points) - 1);
    if (interval.logarithmic) step->fail("a range with scale: log takes count, not step");
    if (parameter.kind == Parameter::Kind::integer) step->integer(1);
    if (step->real(0) == 0) step->fail("must be above 0");
    return std::abs(interval.to - interval.from) / step->real();
}

Values read_range(const Parameter& parameter, const Value& map) {
    map.allow_keys({"from", "to", "step", "count", "scale"});
    const SweptRange interval(parameter, map);
    const double steps = read_step_count(parameter, interval, map);
    const double last = std::floor(steps + grid_tolerance);
    check_point_count(last + 1, map);
    Values values;
    for (std::int64_t i = 0; i <= static_cast<std::int64_t>(last); ++i) {
        const double number = interval.at(i == 0 ? 0 : static_cast<double>(i) / steps);
        if (parameter.kind == Parameter::Kind::integer) {
            values.emplace_back(std::int64_t{std::llround(number)});
        } else {
            values.emplace_back(number);
        }
    }
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
}

/// Enumerates weights that are whole numbers of parts, the last component varying fastest.
class SimplexGrid {
public:
    SimplexGrid(const Parameter& parameter, const Value& map) : map_(map) {
        auto keys = parameter.names;
        keys.insert(keys.begin(), "simplex");
        map.allow_keys(keys);
        const Value step = map.at("simplex");
        parts_ = std::round(1 / step.real(1e-6, 1));
        if (std::abs(parts_ * step.real() - 1) > 1e-3) {
            step.fail(fmt::format("{} does not divide 1; use such steps as 0.25, 0.1 or 0.05",
                                  step.text()));
        }
        for (const std::string& component : parameter.names) read_bounds(map.find(component));
        point_.resize(lowest_.size());
    }

    Values points() {
        fill(0, static_cast<std::int64_t>(parts_));
        if (points_.empty()) map_.fail("no point of the grid lies within these bounds");
        return std::move(points_);
    }

private:
    void read_bounds(const std::optional<Value>& given) {
        const auto bounds = given ? given->one_or_many() : std::vector<Value>{};
        if (given && (bounds.empty() || bounds.size() > 2)) {
            given->fail("expected one weight, or bounds such as [0.2, 0.5]");
        }
        const double low = given ? bounds.front().real(0, 1) : 0;
        const double high = given ? bounds.back().real(low, 1) : 1;
        lowest_.push_back(static_cast<std::int64_t>(std::ceil(low * parts_ - grid_tolerance)));
        highest_.push_back(static_cast<std::int64_t>(std::floor(high * parts_ + grid_tolerance)));
        if (lowest_.back() > highest_.back()) given->fail("no point of the grid lies there");
    }

    void fill(std::size_t component, std::int64_t left) {
        if (component == point_.size()) {
            points_.emplace_back(point_);
            return check_point_count(static_cast<double>(points_.size()), map_);
        }
        const auto rest = [&](const std::vector<std::int64_t>& bounds) {
            return std::accumulate(bounds.begin() + component + 1, bounds.end(), std::int64_t{0});
        };
        const std::int64_t last = std::min(highest_[component], left - rest(lowest_));
        for (auto i = std::max(lowest_[component], left - rest(highest_)); i <= last; ++i) {
            point_[component] = static_cast<double>(i) / parts_;
            fill(component + 1, left - i);
        }
    }

    Value map_;
    double parts_ = 1;
    std::vector<std::int64_t> lowest_;
    std::vector<std::int64_t> highest_;
    std::vector<double> point_;
    Values points_;
};

Values read_item(const Parameter& parameter, const Value& item) {
    using enum Parameter::Kind;
    if (item.is_map() && (parameter.kind == integer || parameter.kind == real)) {
        return read_range(parameter, item);
    }
    if (parameter.kind == weights && !item.is_map()) {
        item.fail(fmt::format("weights are a map such as {}, or a grid such as {{simplex: 0.1}}",
                              parameter.show(parameter.fallback)));
    }
    if (parameter.kind == weights && item.find("simplex")) {
        return SimplexGrid(parameter, item).points();
    }
    return {read_one(parameter, item)};
}

TextColumn text_column(const Parameter& parameter, const Values& values) {
    TextColumn column;
    std::map<std::string, std::uint32_t> codes;
    for (const ParameterValue& value : values) {
        const auto [level, fresh] = codes.emplace(parameter.show(value), codes.size());
        if (fresh) column.levels.push_back(level->first);
        column.codes.push_back(level->second);
    }
    return column;
}

}  // namespace

SweptRange::SweptRange(const Parameter& parameter, const Value& map)
    : from(read_number(parameter, map.at("from"))), to(read_number(parameter, map.at("to"))) {
    const auto scale = map.find("scale");
    logarithmic = scale && scale->choice({"linear", "log"}) == 1;
    if (logarithmic && std::min(from, to) <= 0) scale->fail("log needs bounds above 0");
}

double SweptRange::at(double fraction) const {
    constexpr int kept_digits = 13;
    if (fraction <= 0 || fraction >= 1) return fraction <= 0 ? from : to;
    double number = std::lerp(from, to, fraction);
    int digits = kept_digits;
    if (logarithmic) {
        number = from * std::pow(to / from, fraction);
    } else if (number != 0) {
        // Near zero, fewer digits are more than rounding error.
        const double scale = std::max(std::abs(from), std::abs(to));
        digits -= std::max(0, std::ilogb(scale) - std::ilogb(number)) * 3 / 10;
    }
    return std::clamp(round_to_digits(number, digits), std::min(from, to), std::max(from, to));
}

Values read_sweep(const Parameter& parameter, const Value& value) {
    Values values;
    for (const Value& item : value.one_or_many()) {
        std::ranges::move(read_item(parameter, item), std::back_inserter(values));
        check_point_count(static_cast<double>(values.size()), value);
    }
    if (values.empty()) value.fail("an empty list gives no runs");
    return values;
}

AxisPoints columns_of(const std::string& prefix, const Parameter& parameter, const Values& values) {
    const auto numbers = [&](const auto& number_of) {
        std::vector<double> cells(values.size());
        std::ranges::transform(values, cells.begin(), number_of);
        return cells;
    };
    const std::string name = prefix + parameter.name;
    switch (parameter.kind) {
        case Parameter::Kind::integer:
            return {{name, numbers([](const auto& value) { return get<std::int64_t>(value); })}};
        case Parameter::Kind::real:
            return {{name, numbers([](const auto& value) { return get<double>(value); })}};
        case Parameter::Kind::weights:
            break;
        default:
            return {{name, text_column(parameter, values)}};
    }
    AxisPoints columns;
    for (std::size_t i = 0; i < parameter.names.size(); ++i) {
        columns.push_back({name + "." + parameter.names[i], numbers([&](const auto& value) {
                               return get<std::vector<double>>(value)[i];
                           })});
    }
    return columns;
}

}  // namespace sbstlab
