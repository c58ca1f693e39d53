#pragma once

#include <optional>

#include "runner/ranges.hpp"
#include "runner/world.hpp"
#include "spec/experiment.hpp"
#include "store/folder.hpp"

namespace sbstlab {

/// What a rank needs to do runs.
struct Assignment {
    const Experiment& experiment;
    const StoredPlan& plan;
    const ResultFolder& folder;
    int threads = 1;
};

struct Tally {
    std::uint64_t finished = 0;
    std::uint64_t failed = 0;
};

/// For rank 0: does runs and deals them out, until the backlog is done or the job is told to stop.
/// Returns once every rank has closed its journal.
Tally lead(World& world, const Assignment& assignment, Backlog backlog);

/// For the others: does the runs that rank 0 grants. Returns when the job is over.
void follow(World& world, const Assignment& assignment);

/// For a rank that cannot take part. Returns when the job is over.
void sit_out(World& world);

}  // namespace sbstlab
