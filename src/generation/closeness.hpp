#pragma once

#include <cstdint>
#include <span>

#include "core/parameter.hpp"

namespace sbstlab::generation {

/// How a branch distance d becomes a number from 0 to 1.
enum class Normalise {
    /// 1.001^-d
    exponential,
    /// 1 / (1 + d)
    ratio,
};

/// The most that a branch distance adds to the matched share.
enum class DistanceWeight {
    /// That of one approach level, so that getting further always beats a near miss.
    level,
    /// 1
    whole,
};

struct ApproachOptions {
    Normalise normalise = Normalise::exponential;
    DistanceWeight distance_weight = DistanceWeight::level;

    void declare(Declaration& d) {
        d.choice("normalise", normalise, {"exponential", "ratio"},
                 "A branch distance d counts as 1.001^-d or as 1/(1+d)");
        d.choice("distance_weight", distance_weight, {"level", "whole"},
                 "That is worth one approach level at most, or as much as the whole way");
    }
};

/// For each miss (probe/batch.h), the share of the way to the target that its execution took.
void matched_shares(std::span<const std::uint64_t> misses, int farthest_level,
                    std::span<double> shares);

/// The matched share plus the weighted, normalised distance; a hit has share 1 and distance 0. A
/// millionth of the weight keeps apart distances that the normalisation rounds to the same value.
void approach_fitness(std::span<const std::uint64_t> misses, int farthest_level,
                      const ApproachOptions& options, std::span<double> fitness);

}  // namespace sbstlab::generation
