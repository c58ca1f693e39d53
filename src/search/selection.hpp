#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/random.hpp"

namespace sbstlab {

/// Draws indices in proportion to their fitness, which is not negative. All zero means uniform.
class Roulette {
public:
    void set_fitness(std::span<const double> fitness);
    void draw(std::span<std::uint32_t> chosen, Random& random) const;

private:
    /// Where each slice starts on a wheel of 2^32 units, padded to a power of two.
    std::vector<std::uint64_t> starts_;
};

/// Each draw is the fittest of `size` individuals picked with replacement.
void draw_by_tournament(std::span<const double> fitness, std::int64_t size,
                        std::span<std::uint32_t> chosen, Random& random);

double mean_of(std::span<const double> numbers);
double highest_fitness(std::span<const double> fitness);

/// The `best.size()` fittest, fittest first. Ties go to the later index, so that an offspring as
/// good as the elite replaces it and the search can drift over a plateau.
void find_fittest(std::span<const double> fitness, std::span<std::uint32_t> best);

/// The number that has `rank` before it in descending order. Reorders them.
double nth_highest(std::span<double> numbers, std::size_t rank);

/// The numbers below `count` that each pass a trial of the given chance, in order. Listing them
/// first spares the loop that follows an unpredictable branch.
std::span<const std::uint32_t> pass_trials(std::size_t count, double chance,
                                           std::vector<std::uint32_t>& storage, Random& random);

}  // namespace sbstlab
