#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/observer.hpp"
#include "search/packed_genome.hpp"

namespace sbstlab::cycle {

using Genome = std::vector<Word>;
using measure::Observation;

/// What has become of a test of the previous version.
struct Verdict {
    enum class Status { reusable, broken, obsolete, unreliable };

    std::string name;
    Location where;
    Status status = Status::reusable;
    std::string reason;
    bool is_repaired = false;
    /// What it does on the current version, after any repair.
    Observation seen;
    /// The same test as a genome of the current version, if it is kept.
    std::optional<Genome> genome;
};

/// Such as "result: 2 -> 3", for each of the expected results that the execution did not give.
std::vector<std::string> unmet(const measure::Results& expected, const Observation& seen);

/// The same for all that two executions can be compared on. What varies does not count.
std::vector<std::string> describe_changes(const Observation& before, const Observation& now);

/// What a test without expectations is taken to expect: all that it gave before, as far as the
/// current version has such a result.
measure::Results implied_expectations(const Observation& before, const Observation& now);

/// Fills in the status and the reason from `verdict.seen`. `edit` tells how the test's input had to
/// change for that, if it had to.
void judge(Verdict& verdict, const measure::Results& expected, const Observation& before,
           const std::string& edit);

}  // namespace sbstlab::cycle
