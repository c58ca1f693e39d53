#include "runner/job.hpp"

#include <algorithm>
#include <csignal>

#include "runner/cores.hpp"
#include "runner/execute.hpp"
#include "runner/log.hpp"
#include "runner/rank.hpp"
#include "runner/stop.hpp"
#include "spec/quantity.hpp"
#include "store/merge.hpp"

namespace sbstlab {
namespace {

struct Prepared {
    Experiment experiment;
    SharedPlan plan;
    ResultFolder folder;

    std::uint64_t plan_hash() const { return Digest().add(plan->key).words()[0]; }
};

Prepared prepare(const Job& job, int threads) {
    Experiment experiment;
    try {
        with_threads(threads, [&] { experiment = job.prepare(); });
    } catch (const std::exception&) {
        // Ctrl-C also ends a compiler that was building a subject.
        if (!stop_flag()) throw;
    }
    if (stop_flag()) throw Interrupted{};
    SharedPlan plan = store_plan(experiment.plan);
    ResultFolder folder(job.folder(*plan));
    return {std::move(experiment), std::move(plan), std::move(folder)};
}

void take_part(World& world, const Job& job, int threads) {
    const Message start = world.receive();
    if (start.kind != Message::Kind::start) return;
    std::optional<Prepared> own;
    try {
        own = prepare(job, threads);
        if (own->plan_hash() != start.plan_hash) {
            throw InputError("its spec, subjects or executable differ from those of rank 0");
        }
        if (!is_directory(own->folder.journals())) {
            throw InputError("it cannot see " + own->folder.path().string());
        }
    } catch (const Interrupted&) {
        world.send(0, {Message::Kind::stop});
        return sit_out(world);
    } catch (const std::exception& error) {
        log_line("warning: rank {} on {} does no runs: {}", world.rank(), host_name(),
                 error.what());
        return sit_out(world);
    }
    follow(world, {own->experiment, *own->plan, own->folder, threads});
}

class Leader {
public:
    Leader(World& world, const Job& job, int threads)
        : world_(world),
          job_(job),
          threads_(threads),
          shard_(job.shard.value_or(Shard{})),
          own_(prepare(job, threads)) {
        // Copies that a launcher started without MPI divide their shard further.
        if (const auto part = shard_of_launcher()) {
            shard_ = {shard_.number * part->count + part->number, shard_.count * part->count};
        }
    }

    ExitCode run(int all_threads) {
        Backlog backlog = read_backlog();
        const std::uint64_t pending = backlog.pending.size();
        const std::uint64_t failed_before = backlog.failed;
        log_line("{}{}: {} to do, {} stored already; {} on {}", own_.plan->name,
                 shard_.count > 1 ? fmt::format(", shard {}/{}", shard_.number, shard_.count) : "",
                 show_count(pending, "run"), show_count(backlog.succeeded + backlog.failed),
                 show_count(all_threads, "thread"), show_count(world_.size(), "rank"));
        const Tally tally = pending > 0 ? work_off(std::move(backlog)) : Tally{};
        if (stop_flag() && pending > 0) throw Interrupted{};
        if (!conclude(pending > 0)) throw Interrupted{};

        const std::uint64_t failed = failed_before + tally.failed;
        if (failed == 0) return exit_done;
        log_line("{} failed; `sbstlab status {}` says why, and --retry-failed tries again",
                 show_count(failed, "run"), own_.folder.path().string());
        return exit_runs_failed;
    }

private:
    Backlog read_backlog() const {
        const auto& path = own_.folder.path();
        const Catalog catalog(own_.folder, own_.plan);
        try {
            own_.folder.announce(*own_.plan);
        } catch (const std::system_error& error) {
            const int cause = error.code().value();
            if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG)
                throw StorageError(error.what());
            throw InputError({path}, "cannot write results here: " + error.code().message());
        }
        const auto& journals = catalog.journals();
        if (shard_.count == 1 && std::ranges::any_of(journals, &JournalReader::is_live)) {
            log_line(
                "warning: another job seems to be working in {}; that is safe, but runs may "
                "be done twice",
                path.string());
        }
        if (std::ranges::any_of(journals, &JournalReader::damaged_bytes)) {
            log_line("warning: a journal is damaged; the runs that it lost are done again");
        }
        return find_backlog(catalog.current(), shard_, job_.retry_failed);
    }

    Tally work_off(Backlog backlog) {
        const double start = steady_seconds();
        world_.send_to_others({Message::Kind::start, {}, {}, own_.plan_hash()});
        const Tally tally =
            lead(world_, {own_.experiment, *own_.plan, own_.folder, threads_}, std::move(backlog));
        log_line("did {} in {}", show_count(tally.finished, "run"),
                 show_duration(steady_seconds() - start));
        return tally;
    }

    /// False if runs that were done turn out not to be stored.
    bool conclude(bool did_runs) const {
        if (shard_.count > 1) {
            const auto stored = Catalog(own_.folder, own_.plan).current().runs.size();
            if (stored < own_.plan->size) {
                log_line("{} left to other shards; the last to finish writes the results",
                         show_count(own_.plan->size - stored, "run"));
                return true;
            }
        }
        // Slurm's warning cannot help an allocation that has only this left to do.
        const auto check = [&] {
            if (stop_flag() && (did_runs || stop_signal() != SIGUSR1)) throw Interrupted{};
        };
        if (merge_journals(own_.folder, own_.plan, check) < own_.plan->size) return false;
        const Descriptor turn = wait_for_turn(own_.folder, check);
        job_.conclude(own_.folder, *own_.plan);
        return true;
    }

    World& world_;
    const Job& job_;
    int threads_;
    Shard shard_;
    Prepared own_;
};

}  // namespace

ExitCode run_job(const Job& job) {
    catch_stop_signals();
    widen_default_binding();
    World world;
    const int threads = choose_threads(world, job.threads);
    const int all_threads = world.sum(threads);
    if (world.rank() != 0) {
        take_part(world, job, threads);
        return exit_done;
    }
    if (job.threads == std::nullopt) check_launch(world, threads);
    try {
        return Leader(world, job, threads).run(all_threads);
    } catch (const StorageError& error) {
        log_line("error: {}", error.what());
    } catch (const Interrupted&) {
        log_line("stopped early");
    }
    log_line("stored runs are kept; the same command carries on");
    return exit_stopped;
}

}  // namespace sbstlab
