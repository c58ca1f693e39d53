#pragma once

#include <cstdint>
#include <vector>

#include "instrument/description.hpp"

namespace sbstlab {

/// Of an outcome that says nothing about the goal.
inline constexpr std::uint16_t no_level = 0xffff;

/// Which outcomes decide whether a condition or a function is reached, across calls.
class ControlDependence {
public:
    explicit ControlDependence(const Description& description);

    /// The outcomes that lead directly to it.
    const std::vector<int>& deciders_of_condition(int condition) const {
        return to_condition_[condition];
    }
    const std::vector<int>& deciders_of_function(int function) const {
        return to_function_[function];
    }

    /// Gives each outcome that turns away from the goal its approach level: `nearest` at the
    /// conditions that the goal depends on, one more at those that they depend on, and so on.
    /// Lower levels already in `levels` stay.
    void rank_misses_of_condition(int condition, int nearest,
                                  std::vector<std::uint16_t>& levels) const;
    void rank_misses_of_function(int function, int nearest,
                                 std::vector<std::uint16_t>& levels) const;

private:
    void rank_misses(std::vector<int> deciding, int level,
                     std::vector<std::uint16_t>& levels) const;

    std::vector<std::vector<int>> to_condition_;
    std::vector<std::vector<int>> to_function_;
};

}  // namespace sbstlab
