#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/value.hpp"

namespace sbstlab {

/// Choices and free text are strings; weights follow the order of their components.
using ParameterValue = std::variant<bool, std::int64_t, double, std::string, std::vector<double>>;

/// One value per declared parameter, in the order of declaration.
using Settings = std::vector<ParameterValue>;

struct Parameter {
    enum class Kind { flag, integer, real, choice, text, weights };

    std::string name;
    Kind kind = Kind::flag;
    ParameterValue fallback;
    std::string help;
    double min = 0;
    double max = 0;
    /// The values of a choice, or the components of weights, which sum to 1.
    std::vector<std::string> names;

    /// One value, never a sweep.
    ParameterValue read(const Value& value) const;
    /// As a user would type it.
    std::string show(const ParameterValue& value) const;
    /// The allowed values in words.
    std::string allowed() const;
};

Settings default_settings(const std::vector<Parameter>& parameters);

/// Defaults, overridden by a map that holds parameters and `other_keys` only.
Settings read_settings(const std::vector<Parameter>& parameters, const Value& map,
                       std::vector<std::string> other_keys = {});

/// Lets an options struct declare each member once. The member's initial value is the default:
///
///     struct Options {
///         std::int64_t population = 100;
///         void declare(Declaration& d) { d.integer("population", population, 2, 1e6, "Size"); }
///     };
class Declaration {
public:
    using Names = std::initializer_list<std::string_view>;

    explicit Declaration(std::vector<Parameter>& collected) : collected_(&collected) {}
    explicit Declaration(const Settings& settings) : settings_(&settings) {}

    void flag(std::string_view name, bool& member, std::string_view help);
    void integer(std::string_view name, std::int64_t& member, double min, double max,
                 std::string_view help);
    void real(std::string_view name, double& member, double min, double max, std::string_view help);
    void text(std::string_view name, std::string& member, std::string_view help);
    void weights(std::string_view name, std::vector<double>& member, Names components,
                 std::string_view help);

    /// `choices` names the enumerators, which count from 0, in order.
    template <class Enum>
    void choice(std::string_view name, Enum& member, Names choices, std::string_view help) {
        member = static_cast<Enum>(choose(name, static_cast<std::size_t>(member), choices, help));
    }

private:
    template <class Member>
    void bind(std::string_view name, Parameter::Kind kind, Member& member, std::string_view help,
              double min = 0, double max = 0, Names names = {});
    std::size_t choose(std::string_view name, std::size_t fallback, Names choices,
                       std::string_view help);

    std::vector<Parameter>* collected_ = nullptr;
    const Settings* settings_ = nullptr;
    std::size_t next_ = 0;
};

template <class Options>
std::vector<Parameter> parameters_of() {
    std::vector<Parameter> parameters;
    Declaration declaration(parameters);
    Options{}.declare(declaration);
    return parameters;
}

template <class Options>
Options options_from(const Settings& settings) {
    Options options;
    Declaration declaration(settings);
    options.declare(declaration);
    return options;
}

}  // namespace sbstlab
