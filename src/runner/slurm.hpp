#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "store/folder.hpp"

namespace sbstlab {

/// Hands the script to sbatch, notes the job's id beside it and returns the id.
std::string submit_script(const std::filesystem::path& script);

/// Lines on the folder's latest job: its state, and the errors in its logs. None without a job.
std::vector<std::string> describe_latest_job(const ResultFolder& folder);

/// For a batch script. Runs the command, and again if it breaks off. Passes SIGUSR1 on to it, and
/// then requeues the job, unless this allocation has stored no run. Returns an exit code.
int supervise(const ResultFolder& folder, const std::vector<std::string>& command);

}  // namespace sbstlab
