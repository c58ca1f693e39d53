#include "runner/rank.hpp"

#include <thread>

#include "runner/execute.hpp"
#include "runner/exit_code.hpp"
#include "runner/log.hpp"
#include "runner/progress.hpp"
#include "runner/provenance.hpp"
#include "runner/stop.hpp"
#include "runner/workers.hpp"

namespace sbstlab {
namespace {

using Kind = Message::Kind;

/// A run that heeds no request to stop is given this long. The journal is closed by then.
constexpr std::chrono::seconds stop_patience(5);

/// The part that every rank has: threads, their journal and their supply of runs.
class Rank {
public:
    Rank(World& world, const Assignment& assignment)
        : world_(world),
          journal_(assignment.folder, assignment.plan.key,
                   describe_process(world, assignment.threads)),
          pacer_(assignment.threads, world.size()),
          workers_(assignment.experiment, journal_, assignment.threads) {}

    void accept(const Message& grant) {
        workers_.give(grant.runs);
        pacer_.note_grant();
    }

    /// Tells rank 0 what there is to tell. Returns whether there was anything.
    bool report() {
        if (journal_.has_failed()) request_stop();
        if (stop_flag()) {
            if (!told_stop_) world_.send(0, {Kind::stop});
            return !std::exchange(told_stop_, true);
        }
        const auto note = pacer_.step(steady_seconds(), workers_.load());
        if (!note) return false;
        told_.finished += note->finished;
        told_.failed += note->failed;
        world_.send(0, {Kind::note, *note, workers_.take_back(note->surplus)});
        return true;
    }

    void wait() {
        const bool expects_mail = world_.size() > 1 && (world_.rank() == 0 || pacer_.is_asking());
        workers_.wait(expects_mail ? world_.poll_seconds() : pacer_.horizon(),
                      stop_flag() ? 0 : pacer_.low_mark());
    }

    void close() {
        const Load load = workers_.load();
        journal_.close();
        if (journal_.has_failed()) {
            log_line("error: {}", journal_.failure());
            request_stop();
            world_.send(0, {Kind::stop});
        }
        world_.send(0,
                    {Kind::closed, {load.finished - told_.finished, load.failed - told_.failed}});
        if (load.running == 0) return;
        request_stop();
        std::thread([] {
            std::this_thread::sleep_for(stop_patience);
            _exit(exit_stopped);
        }).detach();
    }

private:
    World& world_;
    JournalWriter journal_;
    Pacer pacer_;
    Workers workers_;
    Tally told_;
    bool told_stop_ = false;
};

void wait_for_exit(World& world) {
    while (world.receive().kind != Kind::exit) {
    }
}

}  // namespace

Tally lead(World& world, const Assignment& assignment, Backlog backlog) {
    Progress progress(backlog.succeeded + backlog.failed, backlog.pending.size());
    Dispatcher dispatcher(std::move(backlog.pending), world.size());
    Rank rank(world, assignment);
    int open_journals = world.size();
    const auto handle = [&](const Message& message) {
        if (message.kind == Kind::grant) return rank.accept(message);
        if (message.kind == Kind::stop) request_stop();
        if (message.kind == Kind::closed) --open_journals;
        dispatcher.receive(message.sender, message.note, message.runs);
    };
    while (dispatcher.finished() < dispatcher.total() && !stop_flag()) {
        if (const auto message = world.try_receive()) {
            handle(*message);
            while (auto grant = dispatcher.next_grant()) {
                world.send(grant->rank, {Kind::grant, {}, std::move(grant->runs)});
            }
        } else if (!rank.report()) {
            progress.show(dispatcher.finished(), dispatcher.failed());
            rank.wait();
        }
    }
    world.send_to_others({Kind::end});
    rank.close();
    while (open_journals > 0) handle(world.receive());
    return {dispatcher.finished(), dispatcher.failed()};
}

void follow(World& world, const Assignment& assignment) {
    Rank rank(world, assignment);
    auto message = world.try_receive();
    for (; !message || message->kind == Kind::grant; message = world.try_receive()) {
        if (message) rank.accept(*message);
        if (!rank.report()) rank.wait();
    }
    rank.close();
    if (message->kind != Kind::exit) wait_for_exit(world);
}

void sit_out(World& world) {
    world.send(0, {Kind::closed});
    wait_for_exit(world);
}

}  // namespace sbstlab
