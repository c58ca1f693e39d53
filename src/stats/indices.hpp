#pragma once

#include <functional>
#include <span>
#include <vector>

#include "stats/effects.hpp"
#include "stats/sample.hpp"

/// Shares of an outcome's variance, from sampled designs. Intervals come from a jackknife over at
/// most 32 runs of consecutive points. All is undefined where the outcome does not vary.
namespace sbstlab::stats {

struct SobolIndices {
    /// The factor alone (Saltelli et al. 2010).
    Estimate first;
    /// With all its interactions (Jansen 1999).
    Estimate total;
};

/// `outcomes` come in blocks of factors + 2: A, B, then A with each factor taken from B.
std::vector<SobolIndices> sobol_indices(std::span<const double> outcomes, std::size_t factors,
                                        double alpha);

/// Estimates from the settings' means, with intervals widened by what other seeds would change.
std::vector<Estimate> over_seeds(
    const Outcomes& outcomes, double alpha,
    const std::function<std::vector<Estimate>(std::span<const double>)>& estimate);

/// Cuts values into about sqrt(n) ascending bins of like size. Equal values share a bin.
Levels bins_of(std::span<const double> values);

/// The first-order index from any sample: the variance between bins, less that due to chance.
Estimate first_order_index(std::span<const double> outcomes, const Levels& bins, double alpha);

}  // namespace sbstlab::stats
