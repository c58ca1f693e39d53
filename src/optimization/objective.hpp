#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/digest.hpp"
#include "search/landscape.hpp"

namespace sbstlab::optimization {

inline constexpr std::int64_t most_dimensions = 100'000;

/// A function to minimise, which a spec names as a subject.
struct Objective {
    std::string name;
    std::string summary;
    /// Called by many threads at a time. A NaN counts as the highest cost.
    double (*value)(std::span<const double> point) = nullptr;
    /// One for each coordinate, or one for any number of them.
    std::vector<Interval> bounds;
    /// The least value, from which `precision` is measured.
    double optimum = 0;
    /// If the optimum lies where every coordinate has this value, there are also the subjects
    /// NAME-shifted and NAME-rotated.
    std::optional<double> optimum_at;
    /// With a single bound, the fewest coordinates that `value` can be given.
    std::int64_t least_dimensions = 1;
    /// Of the plugin that brought it. The registration fills it in.
    Digest plugin;
};

/// A file adds an objective by defining one of these at namespace scope.
struct ObjectiveRegistration {
    explicit ObjectiveRegistration(Objective objective);
};

/// An objective as it is, or in one of its moved forms.
struct Form {
    enum class Kind { plain, shifted, rotated };

    const Objective* objective = nullptr;
    Kind kind = Kind::plain;

    std::string name() const;
    std::string summary() const;
};

/// Sorted by name.
std::vector<Form> all_forms();

}  // namespace sbstlab::optimization
