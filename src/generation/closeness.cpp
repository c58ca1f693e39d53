#include "generation/closeness.hpp"

#include <algorithm>
#include <bit>

#include "probe/batch.h"
#include "search/portable_math.hpp"

namespace sbstlab::generation {
namespace {

// The loops work on bit patterns where a conversion or a comparison of doubles would keep the
// compiler from vectorising them.
constexpr std::int64_t distance_bits = (std::int64_t{1} << SBST_LEVEL_SHIFT) - 1;

/// For numbers below 2^52.
inline double exactly(std::int64_t number) {
    return std::bit_cast<double>(number | std::bit_cast<std::int64_t>(0x1p52)) - 0x1p52;
}

inline std::int64_t level_of(std::uint64_t miss) {
    return static_cast<std::int64_t>(miss >> SBST_LEVEL_SHIFT);
}

inline double share_of(std::uint64_t miss, std::int64_t farthest, double per_level) {
    return exactly(std::max<std::int64_t>(farthest - level_of(miss), 0)) * per_level;
}

/// 1.001^-d to 8 digits, without libm, whose results differ between processors.
inline double decay(double distance) {
    constexpr double halvings_per_unit = 0.0014419741739063218;
    constexpr double ln2 = 0.6931471805599453;
    using portable::rounder;
    const double halvings = distance * halvings_per_unit;
    const double whole = halvings + rounder;
    const double x = ((whole - rounder) - halvings) * ln2;
    const double rest =
        1 +
        x * (1 + x * (1.0 / 2 +
                      x * (1.0 / 6 +
                           x * (1.0 / 24 + x * (1.0 / 120 + x * (1.0 / 720 + x * (1.0 / 5040)))))));
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(rest) -
                                 (std::bit_cast<std::uint64_t>(whole) << 52));
}

template <class Normalised>
[[gnu::always_inline]] inline void add_up(std::span<const std::uint64_t> misses,
                                          std::int64_t farthest, double weight,
                                          double largest_distance, const Normalised& normalised,
                                          double* __restrict fitness) {
    const double per_level = 1 / static_cast<double>(farthest);
    const auto largest = std::bit_cast<std::int64_t>(largest_distance);
    for (std::size_t i = 0; i < misses.size(); ++i) {
        const std::uint64_t miss = misses[i];
        const std::int64_t bits =
            static_cast<std::int64_t>(miss) & (level_of(miss) == 0 ? 0 : distance_bits);
        const double distance =
            std::bit_cast<double>(std::min(bits << SBST_DISTANCE_SHIFT, largest));
        const double tie_break = exactly(distance_bits - bits) * (1e-6 / distance_bits);
        fitness[i] = share_of(miss, farthest, per_level) +
                     weight * ((1 - 2e-6) * normalised(distance) + tie_break);
    }
}

}  // namespace

SBSTLAB_VECTORISED void matched_shares(std::span<const std::uint64_t> misses, int farthest_level,
                                       std::span<double> shares) {
    const double per_level = 1 / static_cast<double>(farthest_level);
    for (std::size_t i = 0; i < misses.size(); ++i)
        shares[i] = share_of(misses[i], farthest_level, per_level);
}

SBSTLAB_VECTORISED void approach_fitness(std::span<const std::uint64_t> misses, int farthest_level,
                                         const ApproachOptions& options,
                                         std::span<double> fitness) {
    const double weight = options.distance_weight == DistanceWeight::whole
                              ? 1
                              : 1 / static_cast<double>(farthest_level);
    if (options.normalise == Normalise::exponential) {
        add_up(misses, farthest_level, weight, 1e5, decay, fitness.data());
    } else {
        add_up(
            misses, farthest_level, weight, 1e30,
            [](double distance) { return 1 / (1 + distance); }, fitness.data());
    }
}

}  // namespace sbstlab::generation
