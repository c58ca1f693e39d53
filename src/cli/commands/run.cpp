#include "cli/experiment.hpp"
#include "runner/job.hpp"
#include "runner/log.hpp"
#include "spec/quantity.hpp"

namespace sbstlab::cli {
namespace {

/// A report holds all runs in memory, which the rest of a job never does.
constexpr std::uint64_t most_runs_reported_unasked = 2'000'000;

/// Slurm arrays count from 0 or from 1, so shard N of N is shard 0.
Shard read_shard(const Value& value) {
    const std::string& text = value.text();
    const std::size_t slash = text.find('/');
    if (slash == std::string::npos) value.fail("expected I/N, such as 3/16");
    const auto count =
        Value::scalar({}, "N of --shard", text.substr(slash + 1)).integer(1, 1 << 20);
    const auto number = Value::scalar({}, "I of --shard", text.substr(0, slash)).integer(0, count);
    return {static_cast<std::uint64_t>(number % count), static_cast<std::uint64_t>(count)};
}

int run_spec(const Arguments& arguments) {
    Job job;
    job.prepare = [&] { return load_experiment(arguments); };
    job.folder = [&](const Plan& plan) { return result_folder(arguments, plan); };
    job.conclude = [&](const ResultFolder& folder, const Plan& plan) {
        log_line("results: {}", folder.results().string());
        if (arguments.has("no-report")) return;
        if (plan.size <= most_runs_reported_unasked) return print_report(folder);
        log_line("a report on {} needs much memory; `sbstlab report {}` writes it",
                 show_count(plan.size, "run"), folder.path().string());
    };
    job.threads = asked_threads(arguments);
    if (const auto shard = arguments.find("shard")) job.shard = read_shard(*shard);
    job.retry_failed = arguments.has("retry-failed");
    return run_job(job);
}

const CommandRegistration run_command_registration(
    {"run",
     "SPEC",
     "Runs what the result folder still lacks, then writes results.h5 and the report.",
     {out_option(),
      threads_option(),
      set_option(),
      {"no-report", "", "Writes no report."},
      {"retry-failed", "", "Does failed runs again."},
      {"shard", "I/N", "Does only part I of N, for job arrays. I counts from 0 or from 1."},
      {"typed", "FILE", "Stores this file as the spec as typed. `submit` uses it."}},
     run_spec});

}  // namespace
}  // namespace sbstlab::cli
