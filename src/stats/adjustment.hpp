#pragma once

#include <vector>

namespace sbstlab::stats {

/// Holm bounds the chance of any false finding, Benjamini and Hochberg the expected share of them.
enum class Adjustment { holm, benjamini_hochberg, none };

/// An undefined p stays so, and is no member of the family.
std::vector<double> adjust(std::vector<double> p, Adjustment adjustment);

}  // namespace sbstlab::stats
