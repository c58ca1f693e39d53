#include "runner/cores.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <fstream>

namespace sbstlab {
namespace {

constexpr int most_cores = 8192;
using CoreMask = std::array<cpu_set_t, most_cores / CPU_SETSIZE>;

std::optional<CoreMask> cores_of(pid_t process) {
    CoreMask mask{};
    if (sched_getaffinity(process, sizeof mask, mask.data()) != 0) return std::nullopt;
    return mask;
}

bool is_rank(pid_t process) {
    std::ifstream environment(fmt::format("/proc/{}/environ", process));
    for (std::string variable; std::getline(environment, variable, '\0');) {
        if (variable.starts_with("OMPI_COMM_WORLD_RANK=")) return true;
    }
    return false;
}

pid_t parent_of(pid_t process) {
    std::ifstream status(fmt::format("/proc/{}/status", process));
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("PPid:")) return std::stoi(line.substr(5));
    }
    return 0;
}

/// Open MPI 4 tells ranks what its command line asked for.
bool has_chosen_binding() {
    const char* const mapping = std::getenv("OMPI_MCA_rmaps_base_mapping_policy");
    return (mapping != nullptr && strcasestr(mapping, "PE=") != nullptr) ||
           std::ranges::any_of(
               std::array{"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_list",
                          "OMPI_MCA_hwloc_base_cpu_set", "OMPI_MCA_orte_rankfile",
                          "OMPI_MCA_rmaps_base_cpus_per_rank"},
               [](const char* name) { return std::getenv(name) != nullptr; });
}

/// Slurm's count matters where it pins nothing.
std::optional<int> cores_from_slurm(int ranks_on_host) {
    const auto per_task = number_in_environment("SLURM_CPUS_PER_TASK");
    const auto on_node = number_in_environment("SLURM_CPUS_ON_NODE");
    if (const auto shard = shard_of_launcher()) {
        const int nodes = std::max(1, number_in_environment("SLURM_STEP_NUM_NODES").value_or(1));
        ranks_on_host = (static_cast<int>(shard->count) + nodes - 1) / nodes;
    }
    if (!on_node) return per_task;
    const bool is_task = number_in_environment("SLURM_STEP_NUM_TASKS") &&
                         !number_in_environment("OMPI_COMM_WORLD_SIZE");
    return is_task && per_task ? *per_task : *on_node / ranks_on_host;
}

}  // namespace

void widen_default_binding() {
    if (!number_in_environment("OMPI_COMM_WORLD_SIZE") || has_chosen_binding()) return;
    pid_t launcher = getppid();
    while (is_rank(launcher)) launcher = parent_of(launcher);
    if (const auto mask = cores_of(launcher)) sched_setaffinity(0, sizeof *mask, mask->data());
}

int choose_threads(const World& world, std::optional<int> asked) {
    const CoreMask mask = cores_of(0).value_or(CoreMask{});
    std::vector<int> own(most_cores);
    for (int core = 0; core < most_cores; ++core) {
        own[core] = CPU_ISSET_S(core, sizeof mask, mask.data()) ? 1 : 0;
    }
    own.push_back(1);
    const std::vector<int> users = world.sum_on_host(own);
    if (asked) return *asked;

    double share = 0;
    for (int core = 0; core < most_cores; ++core) share += own[core] == 1 ? 1.0 / users[core] : 0;
    const int cores = static_cast<int>(std::lround(share));
    return std::max(1, std::min(cores, cores_from_slurm(users.back()).value_or(cores)));
}

void check_launch(const World& world, int threads) {
    const int per_task = number_in_environment("SLURM_CPUS_PER_TASK").value_or(1);
    if (threads == 1 && per_task > 1 && number_in_environment("SLURM_STEP_NUM_TASKS") &&
        !number_in_environment("OMPI_COMM_WORLD_SIZE")) {
        throw InputError(
            fmt::format("the job has {0} cores a task, but srun gave this task one; start it with "
                        "`srun --cpus-per-task={0}`, or give --threads 1",
                        per_task));
    }
    const int nodes = number_in_environment("SLURM_JOB_NUM_NODES").value_or(1);
    if (nodes > 1 && world.size() == 1 && !shard_of_launcher()) {
        fmt::print(stderr,
                   "warning: the job has {} nodes, but this is one process; start it with "
                   "`srun --mpi=pmix` or `mpirun` to use them all\n",
                   nodes);
    }
}

void with_threads(int threads, const std::function<void()>& work) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads + 1);
    tbb::task_arena(threads).execute(work);
}

}  // namespace sbstlab
