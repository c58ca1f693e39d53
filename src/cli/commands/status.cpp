#include <fmt/format.h>

#include <algorithm>

#include "cli/command.hpp"
#include "runner/slurm.hpp"
#include "spec/quantity.hpp"
#include "store/catalog.hpp"

namespace sbstlab::cli {
namespace {

constexpr std::size_t most_reasons_counted = 10'000;
constexpr std::size_t most_reasons_shown = 10;

std::string describe_state(const Catalog& catalog, std::uint64_t pending) {
    std::uint64_t live = 0;
    double rate = 0;
    for (const JournalReader* journal : catalog.journals()) {
        if (!journal->is_live()) continue;
        ++live;
        rate += journal->runs_per_second();
    }
    if (pending == 0 && catalog.is_merged()) return "complete";
    if (live == 0) return pending == 0 ? "results.h5 is not written yet" : "not running";
    return "running on " + show_count(live, "rank") +
           (rate == 0 ? "" : ", " + show_pace(rate, pending));
}

std::string describe_failures(const Catalog& catalog) {
    struct Reason {
        std::uint64_t count = 0;
        std::uint64_t first_run = 0;
    };
    std::map<std::string, Reason> counted;
    Outcome outcome;
    for (const StoredRun& run : catalog.current().runs) {
        if (run.ok) continue;
        catalog.read(run, false, outcome);
        const std::string& status = outcome.record.status;
        if (counted.size() == most_reasons_counted && !counted.contains(status)) continue;
        ++counted.try_emplace(status, Reason{0, run.index}).first->second.count;
    }
    std::vector<std::pair<std::string, Reason>> reasons(counted.begin(), counted.end());
    std::ranges::stable_sort(reasons, std::greater(), [](auto& one) { return one.second.count; });

    std::string text = reasons.empty() ? "" : "failures:\n";
    PlanCursor cursor(catalog.plan());
    for (std::size_t i = 0; i < std::min(reasons.size(), most_reasons_shown); ++i) {
        const auto& [status, reason] = reasons[i];
        cursor.seek(reason.first_run);
        text += fmt::format("  {} x {}\n      such as run {}: {} on {}, seed {}\n", reason.count,
                            status, cursor.id(), cursor.entry().label, cursor.subject().name,
                            cursor.seed());
    }
    return text + (reasons.size() > most_reasons_shown ? "  and more; `export` has all\n" : "");
}

int show_status(const Arguments& arguments) {
    const ResultFolder folder(arguments.operands[0]);
    const Catalog catalog(folder);
    const Plan& plan = catalog.plan();
    const std::uint64_t stored = catalog.current().runs.size();
    const std::uint64_t failed = catalog.current().failures();
    std::uint64_t superseded = 0;
    for (const Shelf& shelf : catalog.superseded()) superseded += shelf.runs.size();

    print(fmt::format("{}: {} of {} runs ({}%)\nstate: {}\ndone: {}\nfailed: {}\npending: {}\n",
                      plan.name, stored, plan.size, 100 * stored / plan.size,
                      describe_state(catalog, plan.size - stored), stored - failed, failed,
                      plan.size - stored));
    if (superseded > 0) print(fmt::format("superseded: {}\n", superseded));
    print(describe_failures(catalog));
    if (const auto job = describe_latest_job(folder); !job.empty()) {
        print(fmt::format("slurm:\n  {}\n", fmt::join(job, "\n  ")));
    }
    return exit_done;
}

const CommandRegistration status_registration(
    {"status", "DIR", "Prints done, failed and pending runs, also during a job.", {}, show_status});

}  // namespace
}  // namespace sbstlab::cli
