#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/data/sweep.hpp"

namespace sbstlab::report {

/// What the default comparison compares. Each has one setting on a subject.
struct Contender {
    std::string name;
    /// It stands for a large sweep: on each subject the best setting, on its held-out seeds.
    bool tuned = false;
    /// For each subject of the lineup; empty where it has no runs.
    std::vector<Rows> rows;
};

struct Lineup {
    std::vector<std::string> subjects;
    std::vector<Contender> contenders;
    /// The spec's, else the first contender. Unset if the spec's has no runs yet.
    std::optional<std::size_t> baseline;
    /// Large sweeps that have no seed to score a best setting on.
    std::vector<std::string> unscored;
};

/// The runs of one report, and what it is asked.
struct Inquiry {
    const Runs& runs;
    Analysis analysis;
    /// Those that pass `analysis.where`.
    Rows rows;
    std::vector<Sweep> sweeps;
    Lineup lineup;

    Inquiry(const Runs& all_runs, Analysis asked);
};

}  // namespace sbstlab::report
