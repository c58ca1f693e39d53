#include "report/data/runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace sbstlab::report {
namespace {

/// Numbers keys from 0 in order of first appearance. Consecutive rows mostly repeat a key.
class Numbering {
public:
    std::uint32_t operator()(std::uint64_t key) {
        if (key != last_key_ || numbers_.empty()) {
            last_number_ = numbers_.try_emplace(key, numbers_.size()).first->second;
            last_key_ = key;
        }
        return last_number_;
    }
    std::size_t size() const { return numbers_.size(); }

private:
    std::unordered_map<std::uint64_t, std::uint32_t> numbers_;
    std::uint64_t last_key_ = 0;
    std::uint32_t last_number_ = 0;
};

std::string level_text(double number) {
    if (std::isnan(number)) return {};
    if (number == std::floor(number) && std::abs(number) < 1e18) {
        return fmt::to_string(static_cast<std::int64_t>(number));
    }
    return fmt::format("{:.6g}", number);
}

const ResultColumn* find_column(const std::vector<ResultColumn>& columns, std::string_view name) {
    const auto found = std::ranges::find(columns, name, &ResultColumn::name);
    return found == columns.end() ? nullptr : &*found;
}

std::size_t length_of(const ResultColumn& column) {
    const auto* text = std::get_if<TextColumn>(&column.cells);
    return text ? text->codes.size() : std::get<std::vector<double>>(column.cells).size();
}

}  // namespace

Factor::Factor(const ResultColumn& column) : name(column.name) {
    if (const auto* text = std::get_if<TextColumn>(&column.cells)) {
        levels = text->levels;
        numbers.assign(levels.size(), not_applicable);
        codes = text->codes;
        return;
    }
    Numbering numbering;
    codes.reserve(length_of(column));
    for (const double cell : std::get<std::vector<double>>(column.cells)) {
        const double number = std::isnan(cell) ? not_applicable : cell + 0.0;
        codes.push_back(numbering(std::bit_cast<std::uint64_t>(number)));
        if (numbering.size() == levels.size()) continue;
        levels.push_back(level_text(number));
        numbers.push_back(number);
    }
}

bool Factor::varies_in(RowSpan rows) const {
    return levels.size() > 1 &&
           std::ranges::any_of(rows, [&](auto row) { return codes[row] != codes[rows[0]]; });
}

Groups::Groups(RowSpan rows, const Factors& factors)
    : membership_(rows.size()), rows_(rows.size()) {
    std::size_t count = rows.empty() ? 0 : 1;
    for (const Factor* factor : factors) {
        if (count == rows.size() || !factor->varies_in(rows)) continue;
        Numbering numbering;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            membership_[i] =
                numbering(std::uint64_t{membership_[i]} << 32 | factor->codes[rows[i]]);
        }
        count = numbering.size();
    }
    starts_.assign(count + 1, 0);
    for (const std::uint32_t group : membership_) ++starts_[group + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::vector<std::size_t> next = starts_;
    for (std::size_t i = 0; i < rows.size(); ++i) rows_[next[membership_[i]]++] = rows[i];
}

Rows Groups::examples() const {
    Rows examples(size());
    for (std::size_t group = 0; group < size(); ++group) examples[group] = rows_[starts_[group]];
    return examples;
}

bool names_column(std::string_view key, std::string_view column) {
    const auto holds = [&](std::string_view name) {
        return name.starts_with(key) && (name.size() == key.size() || name[key.size()] == '.');
    };
    return holds(column) || (column.starts_with("param.") && holds(column.substr(6)));
}

bool is_parameter(std::string_view column) {
    return column.starts_with("param.") || column.starts_with("budget.");
}

std::string short_name(std::string_view column) {
    return std::string(column.substr(column.starts_with("param.") ? 6 : 0));
}

std::vector<Metric> with_seconds(std::vector<Metric> metrics) {
    metrics.push_back({"seconds", Metric::Kind::real, Metric::Better::lower, "Wall-clock time"});
    return metrics;
}

Runs::Runs(const Results& results)
    : results_(results), all_(results.columns.empty() ? 0 : length_of(results.columns[0])) {
    std::iota(all_.begin(), all_.end(), 0);
    absent_.assign(all_.size(), not_applicable);
    // parameters_ points into it.
    factors_.reserve(6 + results.columns.size());
    for (const char* name : {"subject", "group", "method", "label", "seed", "status"}) {
        const ResultColumn* column = find_column(results.columns, name);
        factors_.push_back(column ? Factor(*column) : Factor({name, absent_}));
    }
    for (const ResultColumn& column : results.columns) {
        if (is_parameter(column.name)) parameters_.push_back(&factors_.emplace_back(column));
    }
    for (const MethodDefaults& defaults : results.defaults) {
        for (const ResultColumn& column : defaults.point)
            defaults_[defaults.method][column.name] = Factor(column).text(0);
    }
    ok_code_ = std::ranges::find(status().levels, "ok") - status().levels.begin();
    // A subject without a group is a group of its own.
    Factor& groups = factors_[1];
    const auto own_groups = static_cast<std::uint32_t>(groups.levels.size());
    groups.levels.insert(groups.levels.end(), subject().levels.begin(), subject().levels.end());
    groups.numbers.resize(groups.levels.size(), not_applicable);
    for (const std::uint32_t row : all_) {
        if (groups.text(row).empty()) groups.codes[row] = own_groups + subject().codes[row];
    }
    setting_ = settings_ignoring({}, all_);
    if (!results.designs.empty()) all_ = Groups(all_, {&subject(), &setting_, &seed()}).examples();
}

Factors Runs::named(std::string_view key) const {
    if (key == "setting") return {&setting_};
    Factors found;
    for (const Factor& factor : factors_) {
        if (factor.name == key) return {&factor};
        if (names_column(key, factor.name)) found.push_back(&factor);
    }
    return found;
}

Factor Runs::settings_ignoring(const Factors& ignored, RowSpan rows) const {
    const auto seen = [&](const Factor* factor) {
        return std::ranges::count(ignored, factor) == 0;
    };
    const Factor& name = seen(&label()) ? label() : method();
    Factors parts{&name, &method()};
    std::ranges::copy_if(parameters_, std::back_inserter(parts), seen);
    const Groups settings(rows, parts);

    Factor result;
    result.name = "setting";
    result.codes.resize(stored());
    for (std::size_t i = 0; i < rows.size(); ++i) result.codes[rows[i]] = settings.membership()[i];
    result.levels.resize(settings.size());
    result.numbers.assign(settings.size(), not_applicable);
    const Groups namesakes(settings.examples(), {&name});
    for (std::size_t i = 0; i < namesakes.size(); ++i) {
        Factors varying;
        for (const Factor* part : parts) {
            if (part->varies_in(namesakes[i])) varying.push_back(part);
        }
        // Weights are named whole, even where a component stays the same.
        Factors shown;
        std::ranges::copy_if(parts, std::back_inserter(shown), [&](const Factor* part) {
            return std::ranges::count(varying, parameter_of(*part),
                                      [](const Factor* other) { return parameter_of(*other); }) > 0;
        });
        for (const std::uint32_t row : namesakes[i]) {
            const std::string values = describe(shown, row);
            result.levels[result.codes[row]] =
                name.text(row) + (values.empty() ? "" : " ") + values;
        }
    }
    return result;
}

bool Runs::is_default(const Factor& parameter, std::size_t row) const {
    const auto of_method = defaults_.find(method().text(row));
    if (of_method == defaults_.end()) return false;
    const auto found = of_method->second.find(parameter.name);
    return found == of_method->second.end() ? parameter.text(row).empty()
                                            : found->second == parameter.text(row);
}

std::span<const double> Runs::values(std::string_view metric) const {
    const ResultColumn* column = find_column(results_.columns, metric);
    return column ? std::get<std::vector<double>>(column->cells) : absent_;
}

std::string describe(const Factors& parameters, std::size_t row) {
    std::string words;
    std::string previous;
    for (const Factor* column : parameters) {
        if (column->text(row).empty()) continue;
        std::string name = parameter_of(*column);
        if (name == previous) {
            words += '/';
        } else {
            words.append(words.empty() ? "" : " ").append(name).append("=");
        }
        words += column->text(row);
        previous = std::move(name);
    }
    return words;
}

std::string component_of(const Factor& column) {
    return column.name.substr(column.name.rfind('.') + 1);
}

std::string parameter_of(const Factor& column) {
    const std::string name = short_name(column.name);
    return column.name.starts_with("param.") ? name.substr(0, name.find('.')) : name;
}

}  // namespace sbstlab::report
