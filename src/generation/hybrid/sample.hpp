#pragma once

#include <memory>
#include <vector>

#include "program/genome_view.hpp"
#include "program/survey.hpp"

namespace sbstlab::generation {

/// An input, and what its execution compared.
struct Sample {
    std::vector<Word> genome;
    std::vector<sbst_visit> comparisons;
    std::vector<sbst_texts> texts;
    /// False if those were dropped to save memory.
    bool is_traced = false;

    void read(const Surveyed& surveyed) {
        comparisons.assign(surveyed.comparisons().begin(), surveyed.comparisons().end());
        texts.assign(surveyed.texts().begin(), surveyed.texts().end());
        is_traced = true;
    }
};

using SharedSample = std::shared_ptr<const Sample>;

inline bool outcome_of(const sbst_visit& comparison) { return comparison.taken[1] > 0; }

inline std::uint32_t step_of(const sbst_visit& comparison) {
    return 2 * comparison.fork + (outcome_of(comparison) ? 1 : 0);
}

inline bool has_numbers(const sbst_visit& comparison) {
    return (comparison.kind & (SBST_TEXTS | SBST_OPAQUE)) == 0;
}

/// One of `count`, with the last ones likelier.
inline std::size_t draw_late(std::size_t count, Random& random) {
    const std::size_t window = std::size_t{2} << random.below(std::bit_width(count));
    return count - 1 - random.below(std::min(window, count));
}

}  // namespace sbstlab::generation
