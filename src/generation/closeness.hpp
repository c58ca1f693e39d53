#pragma once

#include <cstdint>
#include <span>

namespace sbstlab::generation {

/// How a branch distance d becomes a number from 0 to 1.
enum class Normalise {
    /// 1.001^-d
    exponential,
    /// 1 / (1 + d)
    ratio,
};

/// For each miss (probe/batch.h), the share of the way to the target that its execution took.
void matched_shares(std::span<const std::uint64_t> misses, int farthest_level,
                    std::span<double> shares);

/// The matched share plus the normalised distance: 2 for a hit. A term below 1e-6 keeps apart
/// distances that the normalisation rounds to the same value.
void approach_fitness(std::span<const std::uint64_t> misses, int farthest_level,
                      Normalise normalise, std::span<double> fitness);

}  // namespace sbstlab::generation
