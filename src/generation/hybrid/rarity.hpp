#pragma once

#include "generation/hybrid/sample.hpp"

namespace sbstlab::generation {

/// For each outcome, how many executions took it and the latest input that did. Mutants of that
/// input replace it, so changes add up for as long as they keep a rare outcome.
class Rarities {
public:
    explicit Rarities(std::size_t forks) : steps_(2 * forks) {}

    void absorb(const SharedSample& sample, std::span<const sbst_visit> visits);
    bool is_empty() const { return taken_.empty(); }
    /// The input of an outcome that is seldom taken.
    SharedSample draw(Random& random);

private:
    struct Step {
        std::int64_t executions = 0;
        SharedSample latest;
    };

    std::vector<Step> steps_;
    std::vector<std::uint32_t> taken_;
};

}  // namespace sbstlab::generation
