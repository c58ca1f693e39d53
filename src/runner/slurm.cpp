#include "runner/slurm.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "core/files.hpp"
#include "core/process.hpp"
#include "core/table.hpp"
#include "core/text.hpp"
#include "runner/exit_code.hpp"
#include "runner/log.hpp"
#include "runner/world.hpp"
#include "store/catalog.hpp"

namespace sbstlab {
namespace {

constexpr std::string_view job_id_file = "job-id";
constexpr std::size_t most_error_lines = 10;
/// Launchers fail now and then for no lasting reason.
constexpr int most_fruitless_starts = 3;

std::vector<std::filesystem::path> sorted_entries(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> paths;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
        paths.push_back(entry.path());
    }
    std::ranges::sort(paths);
    return paths;
}

std::vector<std::string> queue_lines(const std::string& id) try {
    const auto queue = run_command({"squeue", "--noheader", "--format=job %i: %T %R", "-j", id});
    std::vector<std::string> lines;
    for (const std::string_view line : split_lines(queue.output)) lines.emplace_back(line);
    if (lines.empty() || queue.output.find("Invalid job id") != std::string::npos) {
        return {fmt::format("job {}: no longer in the queue", id)};
    }
    return lines;
} catch (const std::system_error&) {
    return {fmt::format("job {}: state unknown, as there is no squeue here", id)};
}

std::vector<std::string> logged_errors(const std::filesystem::path& job) {
    std::vector<std::string> errors;
    for (const auto& path : sorted_entries(job)) {
        if (path.extension() != ".log") continue;
        std::ifstream log(path);
        for (std::string line; std::getline(log, line);) {
            const auto says = [&](const char* word) { return lower_case(line).find(word) != -1UL; };
            if (!says("error:") && !says("warning:") && !says("not found")) continue;
            if (errors.size() == most_error_lines) errors.erase(errors.begin());
            errors.push_back(path.filename().string() + ": " + line);
        }
    }
    return errors;
}

struct Standing {
    /// Grows with every run that is stored, and with every failed one that is put right.
    std::uint64_t progress = 0;
    std::optional<ExitCode> final_code;
};

Standing standing_of(const ResultFolder& folder) {
    if (!exists(folder.results()) && folder.announced().empty()) return {};
    const Catalog catalog(folder);
    const auto worth = [](const Shelf& shelf) { return 2 * shelf.runs.size() - shelf.failures(); };
    Standing standing{worth(catalog.current())};
    for (const Shelf& shelf : catalog.superseded()) standing.progress += worth(shelf);
    if (catalog.current().runs.size() == catalog.plan().size && catalog.is_merged()) {
        standing.final_code = catalog.current().failures() > 0 ? exit_runs_failed : exit_done;
    }
    return standing;
}

/// Holds signals back from its making on, so that none is missed or ends this process.
class SignalRelay {
public:
    SignalRelay() {
        sigemptyset(&watched_);
        for (const int number : {SIGUSR1, SIGTERM, SIGINT, SIGCHLD}) sigaddset(&watched_, number);
        sigprocmask(SIG_BLOCK, &watched_, nullptr);
    }

    int run(const std::vector<std::string>& command) {
        // The launcher's own settings are among the variables of MPI.
        const pid_t child =
            start_process({.words = command, .descriptors = {0, 1, 2}, .keep_mpi_variables = true});
        while (!has_ended(child)) {
            if (note(sigwaitinfo(&watched_, nullptr)) == SIGUSR1) kill(child, SIGUSR1);
        }
        return wait_for_process(child);
    }

    void pause(std::time_t seconds) {
        const timespec time{seconds, 0};
        while (!warned_ && !cancelled_ && note(sigtimedwait(&watched_, nullptr, &time)) > 0) {
        }
    }

    bool was_warned() const { return warned_; }
    bool was_cancelled() const { return cancelled_; }

private:
    int note(int number) {
        // Slurm itself signals every process of a job that it ends.
        if (number == SIGTERM || number == SIGINT) cancelled_ = true;
        if (number == SIGUSR1) warned_ = true;
        return number;
    }

    static bool has_ended(pid_t child) {
        siginfo_t state{};
        return waitid(P_PID, child, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0;
    }

    sigset_t watched_{};
    bool warned_ = false;
    bool cancelled_ = false;
};

std::string own_job_id() {
    const auto array = number_in_environment("SLURM_ARRAY_JOB_ID");
    const auto task = number_in_environment("SLURM_ARRAY_TASK_ID");
    if (array && task) return fmt::format("{}_{}", *array, *task);
    if (const auto job = number_in_environment("SLURM_JOB_ID")) return std::to_string(*job);
    throw InputError("supervise works only inside a Slurm job");
}

/// scancel can end the command before its signal arrives here.
bool is_being_ended(const std::string& id) {
    const auto state = run_command({"squeue", "--noheader", "--format=%T", "-j", id});
    return state.exit_code == 0 && state.output.find("RUNNING") == std::string::npos;
}

int requeue(const std::string& id) {
    log_line("requeueing job {} to carry on", id);
    const auto answer = run_command({"scontrol", "requeue", id});
    if (answer.exit_code != 0 && !is_being_ended(id)) {
        log_line("error: Slurm refused to requeue the job; submit it again. {}", answer.output);
    }
    return exit_stopped;
}

}  // namespace

std::string submit_script(const std::filesystem::path& script) {
    CommandResult result;
    try {
        result =
            run_launch({.words = {"sbatch", "--parsable", script}, .keep_mpi_variables = true});
    } catch (const std::system_error&) {
        throw InputError("there is no sbatch here; submit on a login node, or try --dry-run");
    }
    // Sites print notices around the answer, which is ID or ID;CLUSTER.
    for (const std::string_view line : split_lines(result.output)) {
        const std::string id(line.substr(0, line.find(';')));
        if (result.exit_code != 0 || !parse_integer(id)) continue;
        write_file(script.parent_path() / job_id_file, id);
        return id;
    }
    throw InputError("Slurm refused the job:\n" +
                     result.output.substr(0, result.output.find_last_not_of('\n') + 1));
}

std::vector<std::string> describe_latest_job(const ResultFolder& folder) {
    auto jobs = sorted_entries(folder.jobs());
    std::erase_if(jobs, [](const auto& job) { return !exists(job / job_id_file); });
    if (jobs.empty()) return {};
    auto lines = queue_lines(read_file(jobs.back() / job_id_file));
    lines.push_back("script and logs: " + jobs.back().string());
    std::ranges::move(logged_errors(jobs.back()), std::back_inserter(lines));
    return lines;
}

int supervise(const ResultFolder& folder, const std::vector<std::string>& command) {
    const std::string id = own_job_id();
    // A shard ends while others still work, and has no launcher before it.
    const bool is_shard = std::ranges::any_of(
        command, [](const std::string& word) { return word.starts_with("--shard"); });
    SignalRelay relay;
    const std::uint64_t at_start = standing_of(folder).progress;
    std::uint64_t progress = at_start;
    for (int fruitless = 0; fruitless < most_fruitless_starts && !relay.was_warned();) {
        const int code = relay.run(command);
        const bool says_done = code == exit_done || code == exit_runs_failed;
        if (code == exit_bad_input || (says_done && is_shard)) return code;
        if (!says_done && (relay.was_cancelled() || is_being_ended(id))) return exit_stopped;
        const Standing now = standing_of(folder);
        // srun also exits 0 when it could not start the ranks.
        if (says_done && now.final_code) return code;
        if (now.final_code && code == exit_error) return exit_error;
        // srun may kill ranks that are still leaving when rank 0 reports failed runs. After any
        // other early end, the report is still to be written.
        if (now.final_code == exit_runs_failed && code != exit_stopped) return exit_runs_failed;
        fruitless = std::exchange(progress, now.progress) == now.progress ? fruitless + 1 : 0;
        if (!relay.was_warned()) log_line("warning: {} exited with {}", command.front(), code);
        relay.pause(1 + 2 * fruitless);
        if (relay.was_cancelled()) return exit_stopped;
    }
    if (progress != at_start) return requeue(id);
    log_line("error: giving up: this allocation finished no run. {}",
             relay.was_warned() ? "If one run takes longer than the job may, submit again with a "
                                  "longer --time, or set limits.time in the spec"
                                : "The lines above say why the job cannot start");
    return exit_error;
}

}  // namespace sbstlab
