#pragma once

#include "java/baseline.hpp"

namespace sbstlab::java {

/// `count` of the mutants of those methods of `owners` that a sound test reaches, each as likely.
std::vector<Mutant> draw_mutants(const Classes& classes, const std::vector<std::uint64_t>& owners,
                                 const Baseline& baseline, std::size_t count, Random random);

struct FaultRuns {
    const Jdk& jdk;
    const Manifest& manifest;
    /// One JVM runs for each.
    int threads = 1;
    /// Is told now and then how many faults are done.
    std::function<void(std::size_t)> progress;
};

/// Gives each test the faults, by their positions in `faults`, on which it fails twice. `build` is
/// the version without them, and `tester` serves the first thread.
void detect_faults(const std::vector<Variant>& faults, const Build& build, const FaultRuns& runs,
                   Tester& tester, Baseline& baseline);

}  // namespace sbstlab::java
