#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "stats/sample.hpp"

/// Analysis of variance for settings that share their seeds. Runs with one seed are correlated,
/// often to the point of being equal, so only the seeds count as independent.
namespace sbstlab::stats {

/// One value for each setting and seed.
struct Outcomes {
    std::size_t settings = 0;
    std::size_t seeds = 0;
    std::vector<double> values;

    Outcomes() = default;
    Outcomes(std::size_t setting_count, std::size_t seed_count)
        : settings(setting_count), seeds(seed_count), values(settings * seeds) {}

    std::span<double> of(std::size_t setting) { return {&values[setting * seeds], seeds}; }
    std::span<const double> of(std::size_t setting) const {
        return {&values[setting * seeds], seeds};
    }
    /// Of each setting.
    std::vector<double> means() const;
};

/// Which of `count` values a factor has in each setting. Every value occurs.
struct Levels {
    std::vector<std::uint32_t> of;
    std::size_t count = 0;
};

/// For each level and seed, the mean over the settings that have that level.
Outcomes level_means(const Outcomes& outcomes, const Levels& levels);

struct Effect {
    /// Of the variance of all runs, less what seed noise alone would give: 0 to 1.
    double share = undefined;
    /// Undefined with one seed.
    double p = undefined;
    /// No seed shows the slightest difference.
    bool absent = false;
    /// Every seed shows the very same difference.
    bool unanimous = false;
};

/// Repeated-measures F test with Huynh and Feldt's correction.
Effect main_effect(const Outcomes& outcomes, const Levels& levels);

/// Every pair of levels must occur equally often.
Effect interaction(const Outcomes& outcomes, const Levels& first, const Levels& second);

/// Of differences between levels within the same group. Each level lies in one group.
Effect nested_effect(const Outcomes& outcomes, const Levels& levels, const Levels& groups);

/// The p that every row of differences has mean zero. `degrees` of the rows are independent.
double differences_p(const Outcomes& differences, double degrees);

}  // namespace sbstlab::stats
