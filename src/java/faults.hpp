#pragma once

#include "java/baseline.hpp"

namespace sbstlab::java {

/// `count` of the mutants of those methods of `owners` that a sound test reaches, each as likely.
std::vector<Mutant> draw_mutants(const Classes& classes, const std::vector<std::uint64_t>& owners,
                                 const Baseline& baseline, std::size_t count, Random random);

/// Gives each test the faults, by their positions in `faults`, on which it fails twice. `build` is
/// the version without them. One JVM runs for each of `threads`, of which `tester` is the first.
void detect_faults(const std::vector<Variant>& faults, const Build& build, const Jdk& jdk,
                   const Manifest& manifest, int threads, Tester& tester, Baseline& baseline);

}  // namespace sbstlab::java
