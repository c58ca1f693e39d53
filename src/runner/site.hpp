#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/value.hpp"

namespace sbstlab {

/// A site profile: how jobs are asked for and started on one cluster.
struct Site {
    enum class Launcher { srun, mpirun, array };

    Launcher launcher = Launcher::srun;
    std::vector<std::string> launcher_options;
    /// For `array`, the number of tasks.
    std::int64_t nodes = 1;
    std::int64_t ranks_per_node = 1;
    /// Without it, the job takes whole nodes.
    std::optional<std::int64_t> threads_per_rank;
    std::int64_t seconds = 3600;
    std::int64_t warning_seconds = 120;
    /// Options of sbatch, such as "--partition=long".
    std::vector<std::string> directives;
    std::vector<std::string> modules;
    /// Lines of shell.
    std::vector<std::string> setup;
};

Site read_site(const Value& profile);

/// As sbatch takes it: 4:00:00.
std::string slurm_time(std::int64_t seconds);

struct Submission {
    std::string name;
    /// Absolute. The job's folder holds bin/sbstlab, spec.yaml and typed.yaml.
    std::filesystem::path job_folder;
    std::filesystem::path result_folder;
    std::vector<std::string> run_options;
};

std::string job_script(const Site& site, const Submission& submission);

}  // namespace sbstlab
