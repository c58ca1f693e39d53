#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "runner/exit_code.hpp"
#include "runner/ranges.hpp"
#include "spec/experiment.hpp"

namespace sbstlab {

struct Job {
    /// Gives the experiment with its subjects open. Rank 0 calls it before the others do.
    std::function<Experiment()> prepare;
    std::function<std::filesystem::path(const Plan&)> folder;
    /// Called on rank 0 once results.h5 holds the whole plan.
    std::function<void(const ResultFolder&, const Plan&)> conclude;
    std::optional<int> threads;
    std::optional<Shard> shard;
    bool retry_failed = false;
};

/// Does what the folder still lacks, on all ranks that the launcher started. Only rank 0 gives
/// anything but exit_done.
ExitCode run_job(const Job& job);

}  // namespace sbstlab
