#include <fmt/chrono.h>

#include <algorithm>

#include "cli/experiment.hpp"
#include "core/files.hpp"
#include "runner/log.hpp"
#include "runner/shell.hpp"
#include "runner/site.hpp"
#include "runner/slurm.hpp"
#include "spec/document.hpp"
#include "spec/quantity.hpp"
#include "store/catalog.hpp"

namespace sbstlab::cli {
namespace {

std::filesystem::path find_profile(const std::string& name) {
    if (name.find('/') != name.npos || name.ends_with(".yaml") || name.ends_with(".yml"))
        return name;
    std::vector<std::string> shipped;
    std::error_code missing;
    for (const auto& file :
         std::filesystem::directory_iterator(shared_files() / "slurm", missing)) {
        if (file.path().stem() == name) return file.path();
        shipped.push_back(file.path().stem());
    }
    std::ranges::sort(shipped);
    throw InputError(unknown_name("profile", name, shipped) + ", or the path of a file");
}

Site read_site_options(const Arguments& arguments) {
    const char* const usual = std::getenv("SBSTLAB_PROFILE");
    const auto named = arguments.find("profile");
    Value profile = read_document(find_profile(named                             ? named->text()
                                               : usual != nullptr && *usual != 0 ? usual
                                                                                 : "default"));
    if (profile.is_empty()) profile = Value::map(profile.location(), "", {});
    for (const auto& [option, key] : {std::pair{"nodes", "nodes"},
                                      {"time", "time"},
                                      {"partition", "partition"},
                                      {"account", "account"},
                                      {"ranks-per-node", "ranks_per_node"},
                                      {"threads", "threads_per_rank"},
                                      {"array", "nodes"}}) {
        if (const auto value = arguments.find(option)) profile = with_entry(profile, key, *value);
    }
    if (!arguments.has("array")) return read_site(profile);
    if (arguments.has("nodes")) throw InputError("give either --array or --nodes");
    return read_site(with_text(profile, "launcher", "array"));
}

/// Each submission has its own, so that a later one leaves a queued job alone.
std::filesystem::path make_job_folder(const ResultFolder& folder) try {
    create_directories(folder.jobs());
    for (int number = 1;; ++number) {
        const auto path = folder.jobs() / fmt::format("{:%Y%m%d-%H%M%S}-{:02}",
                                                      fmt::gmtime(std::time(nullptr)), number);
        if (create_directory(path)) return canonical(path);
    }
} catch (const std::system_error& error) {
    throw InputError({folder.path()}, "cannot write results here: " + error.code().message());
}

/// Returns the plan as the job will see it.
SharedPlan freeze_job(const Experiment& experiment, const std::filesystem::path& job) {
    create_directory(job / "bin");
    std::filesystem::copy_file("/proc/self/exe", job / "bin" / "sbstlab");
    // The helpers that runs start. The instrumenter has done its work by now.
    for (const char* name : {"sbstlab-sandbox", "sbstlab-solver"}) {
        if (const auto tool = environment().tools / name; exists(tool)) {
            copy_file(tool, job / "bin" / name);
        }
    }
    write_file(job / "typed.yaml", experiment.plan.typed_spec);
    const auto spec = freeze(experiment, job);

    // A fault in freezing should show now, not after hours in the queue.
    Environment on_node = environment();
    on_node.tools = job / "bin";
    Experiment frozen = read_experiment(read_document(spec), spec, on_node);
    frozen.plan.typed_spec = experiment.plan.typed_spec;
    open_subjects(frozen, on_node);
    const auto identity = &Plan::Block::identity;
    if (!std::ranges::equal(frozen.plan.blocks, experiment.plan.blocks, {}, identity, identity)) {
        throw std::runtime_error("a subject changed while it was frozen; submit again");
    }
    return store_plan(frozen.plan);
}

void submit_from(const std::filesystem::path& job, const Experiment& experiment, const Site& site,
                 const ResultFolder& folder, const Arguments& arguments) {
    Submission submission{experiment.plan.name, job, canonical(folder.path())};
    for (const std::string flag : {"no-report", "retry-failed"}) {
        if (arguments.has(flag)) submission.run_options.push_back("--" + flag);
    }
    const std::string script = job_script(site, submission);
    const SharedPlan plan = freeze_job(experiment, job);
    const std::uint64_t stored = Catalog(folder, plan).current().runs.size();
    write_file(job / "job.sh", script);
    log_line("{}: {}, {} stored already\nscript: {}", plan->name, show_count(plan->size, "run"),
             show_count(stored), (job / "job.sh").string());
    if (arguments.has("dry-run")) return print(script);
    const std::string id = submit_script(job / "job.sh");
    folder.announce(*plan);
    print(fmt::format("Submitted batch job {}\n", id));
    log_line("follow it with `{}`", shell_line({"sbstlab", "status", folder.path()}));
}

int submit_spec(const Arguments& arguments) {
    const Site site = read_site_options(arguments);
    const Experiment experiment = load_experiment(arguments);
    const ResultFolder folder(result_folder(arguments, experiment.plan));
    const auto job = make_job_folder(folder);
    try {
        submit_from(job, experiment, site, folder, arguments);
    } catch (const InputError&) {
        remove_all(job);
        throw;
    }
    return exit_done;
}

const CommandRegistration submit_registration(
    {"submit",
     "SPEC",
     "Freezes the spec, its subjects and this program, and submits a Slurm job that runs them.",
     {out_option(),
      set_option(),
      {"profile", "NAME", "A site profile: shipped, or a file. Default: $SBSTLAB_PROFILE."},
      {"nodes", "N", "Nodes for the job."},
      {"time", "T", "Wall time of one allocation, such as 4:00:00. The job requeues itself."},
      {"partition", "NAME", "Slurm's partition."},
      {"account", "NAME", "Slurm's account."},
      {"ranks-per-node", "N", "MPI ranks on each node."},
      {"threads", "N", "Cores for each rank. Default: whole nodes."},
      {"array", "N", "Submits an array of N tasks without MPI instead."},
      {"no-report", "", "Writes no report."},
      {"retry-failed", "", "Does failed runs again."},
      {"dry-run", "", "Freezes and prints the script, but does not submit it."}},
     submit_spec});

}  // namespace
}  // namespace sbstlab::cli
