#include "core/parameter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sbstlab {
namespace {

/// Wide enough for thirds typed as 0.333.
constexpr double weight_sum_tolerance = 0.0011;

std::vector<double> read_weights(const Value& value, const std::vector<std::string>& components) {
    value.allow_keys(components);
    std::vector<double> weights;
    weights.reserve(components.size());
    for (const std::string& component : components) {
        weights.push_back(value.at(component).real(0, 1));
    }
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (std::abs(sum - 1) > weight_sum_tolerance) {
        value.fail(fmt::format("{} must sum to 1, not {:g}", fmt::join(components, ", "), sum));
    }
    return weights;
}

}  // namespace

ParameterValue Parameter::read(const Value& value) const {
    switch (kind) {
        case Kind::flag:
            return value.boolean();
        case Kind::integer:
            return value.integer(static_cast<std::int64_t>(min), static_cast<std::int64_t>(max));
        case Kind::real:
            return value.real(min, max) + 0.0;  // -0 and 0 are one setting
        case Kind::choice:
            return names[value.choice(names)];
        case Kind::text:
            return value.text();
        case Kind::weights:
            break;
    }
    return read_weights(value, names);
}

std::string Parameter::show(const ParameterValue& value) const {
    return std::visit(
        [&]<class Held>(const Held& held) {
            if constexpr (std::is_same_v<Held, std::vector<double>>) {
                std::vector<std::string> parts;
                parts.reserve(held.size());
                for (std::size_t i = 0; i < held.size(); ++i) {
                    parts.push_back(fmt::format("{}: {}", names[i], held[i]));
                }
                return fmt::format("{{{}}}", fmt::join(parts, ", "));
            } else {
                return fmt::format("{}", held);
            }
        },
        value);
}

std::string Parameter::allowed() const {
    switch (kind) {
        case Kind::flag:
            return "true, false";
        case Kind::integer:
            return fmt::format("{:.0f} to {:.0f}", min, max);
        case Kind::real:
            return fmt::format("{} to {}", min, max);
        case Kind::choice:
            return fmt::format("{}", fmt::join(names, ", "));
        case Kind::text:
            return "text";
        case Kind::weights:
            break;
    }
    return fmt::format("{} = 1", fmt::join(names, " + "));
}

Settings default_settings(const std::vector<Parameter>& parameters) {
    Settings settings;
    for (const Parameter& parameter : parameters) settings.push_back(parameter.fallback);
    return settings;
}

Settings read_settings(const std::vector<Parameter>& parameters, const Value& map,
                       std::vector<std::string> other_keys) {
    for (const Parameter& parameter : parameters) other_keys.push_back(parameter.name);
    map.allow_keys(other_keys);
    Settings settings;
    for (const Parameter& parameter : parameters) {
        const auto given = map.find(parameter.name);
        settings.push_back(given ? parameter.read(*given) : parameter.fallback);
    }
    return settings;
}

template <class Member>
void Declaration::bind(std::string_view name, Parameter::Kind kind, Member& member,
                       std::string_view help, double min, double max, Names names) {
    if (settings_ != nullptr) {
        member = std::get<Member>(settings_->at(next_++));
    } else {
        collected_->push_back({std::string(name), kind, member, std::string(help), min, max,
                               std::vector<std::string>(names.begin(), names.end())});
    }
}

void Declaration::flag(std::string_view name, bool& member, std::string_view help) {
    bind(name, Parameter::Kind::flag, member, help);
}

void Declaration::integer(std::string_view name, std::int64_t& member, double min, double max,
                          std::string_view help) {
    bind(name, Parameter::Kind::integer, member, help, min, max);
}

void Declaration::real(std::string_view name, double& member, double min, double max,
                       std::string_view help) {
    bind(name, Parameter::Kind::real, member, help, min, max);
}

void Declaration::text(std::string_view name, std::string& member, std::string_view help) {
    bind(name, Parameter::Kind::text, member, help);
}

void Declaration::weights(std::string_view name, std::vector<double>& member, Names components,
                          std::string_view help) {
    bind(name, Parameter::Kind::weights, member, help, 0, 1, components);
}

std::size_t Declaration::choose(std::string_view name, std::size_t fallback, Names choices,
                                std::string_view help) {
    std::string chosen(choices.begin()[fallback]);
    bind(name, Parameter::Kind::choice, chosen, help, 0, 0, choices);
    return std::ranges::find(choices, chosen) - choices.begin();
}

}  // namespace sbstlab
