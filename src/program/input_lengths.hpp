#pragma once

#include <optional>
#include <vector>

#include "program/input_options.hpp"

namespace sbstlab {

inline constexpr std::int64_t longest_input = 1 << 20;
inline constexpr Number usual_length = 16;
inline constexpr Number usual_output_length = 256;

/// What a parameter or field has to do with the lengths of its neighbours.
struct LengthRole {
    /// It is the length of this one.
    std::optional<std::size_t> measures;
    bool counts_ending = false;
    /// Its own lengths, unless the manifest gives others.
    std::optional<Domain> lengths;
    /// It shares the length of this earlier one.
    std::optional<std::size_t> as_long_as;
};

/// From `length_of`, and otherwise from the names: in `dot(a, b, n)`, n is the length of both.
std::vector<LengthRole> pair_lengths(const std::vector<CType>& types,
                                     const std::vector<CType::Field>& members,
                                     const std::vector<InputOptions>& options);

}  // namespace sbstlab
