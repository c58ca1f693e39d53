#pragma once

#include <algorithm>
#include <functional>
#include <queue>
#include <vector>

#include "runner/scheduler.hpp"

namespace sbstlab {

/// A cluster that exists as a clock and a queue of events, steered by the real Pacer and
/// Dispatcher.
class Simulation {
public:
    struct Cluster {
        int ranks = 1;
        std::uint64_t threads = 1;
        /// One way, on the wire.
        double latency = 1e-5;
        /// What rank 0 spends on each message that it receives or sends.
        double message_cost = 1e-5;
        /// A message waits this long for a main thread that sleeps: a whole pause, on both ways.
        double poll = 3e-3;
    };
    struct Result {
        /// The work, over the time that all threads had until rank 0 knew of the last run.
        double efficiency = 0;
        double seconds = 0;
        std::uint64_t messages = 0;
        /// How often each run was done.
        std::vector<std::uint8_t> times_done;
    };

    Simulation(Cluster cluster, std::uint64_t runs, std::function<double(std::uint64_t)> length)
        : cluster_(cluster),
          length_(std::move(length)),
          dispatcher_(all_of(runs), cluster.ranks),
          ranks_(cluster.ranks, Rank{Pacer(cluster.threads, cluster.ranks)}) {
        result_.times_done.resize(runs);
    }

    Result run() {
        for (int rank = 0; rank < cluster_.ranks; ++rank) tick(rank);
        while (dispatcher_.finished() < dispatcher_.total()) {
            const Event event = events_.top();
            events_.pop();
            now_ = event.time;
            event.action();
        }
        result_.seconds = now_;
        result_.efficiency =
            work_ / (now_ * cluster_.ranks * static_cast<double>(cluster_.threads));
        return result_;
    }

private:
    struct Rank {
        Pacer pacer;
        RangeQueue queue;
        Load load;
    };
    struct Event {
        double time;
        std::uint64_t order;
        std::function<void()> action;

        bool operator<(const Event& other) const {
            return std::tie(time, order) > std::tie(other.time, other.order);
        }
    };

    static RangeQueue all_of(std::uint64_t runs) {
        RangeQueue queue;
        queue.push_back({0, runs});
        return queue;
    }

    void at(double time, std::function<void()> action) {
        events_.push({time, events_made_++, std::move(action)});
    }

    void tick(int rank) {
        step(rank);
        at(now_ + ranks_[rank].pacer.horizon(), [this, rank] { tick(rank); });
    }

    /// When rank 0 is through with one more message that it could begin at `ready`.
    double occupy_dispatcher(double ready) {
        ++result_.messages;
        return dispatcher_free_ = std::max(ready, dispatcher_free_) + cluster_.message_cost;
    }

    void step(int rank) {
        auto& [pacer, queue, load] = ranks_[rank];
        load.queued = queue.size();
        const auto note = pacer.step(now_, load);
        if (!note) return;
        at(now_ + cluster_.latency + cluster_.poll,
           [this, rank, note, returned = queue.take_back(note->surplus)] {
               at(occupy_dispatcher(now_), [=, this] { dispatch(rank, *note, returned); });
           });
    }

    void dispatch(int rank, const Note& note, const std::vector<Range>& returned) {
        dispatcher_.receive(rank, note, returned);
        while (const auto grant = dispatcher_.next_grant()) {
            at(occupy_dispatcher(now_) + cluster_.latency + cluster_.poll, [this, grant] {
                for (const Range& range : grant->runs) ranks_[grant->rank].queue.push_back(range);
                ranks_[grant->rank].pacer.note_grant();
                start_runs(grant->rank);
                step(grant->rank);
            });
        }
    }

    void start_runs(int rank) {
        Rank& state = ranks_[rank];
        for (; state.load.running < cluster_.threads && state.queue.size() > 0;
             ++state.load.running) {
            const std::uint64_t index = state.queue.pop_front();
            ++result_.times_done.at(index);
            const double seconds = length_(index);
            at(now_ + seconds, [this, rank, seconds] { finish_run(rank, seconds); });
        }
    }

    void finish_run(int rank, double seconds) {
        auto& [pacer, queue, load] = ranks_[rank];
        --load.running;
        ++load.finished;
        load.busy_seconds += seconds;
        work_ += seconds;
        start_runs(rank);
        const std::uint64_t held = load.running + queue.size();
        if (held == 0 || held < pacer.low_mark()) step(rank);
    }

    Cluster cluster_;
    std::function<double(std::uint64_t)> length_;
    Dispatcher dispatcher_;
    std::vector<Rank> ranks_;
    std::priority_queue<Event> events_;
    std::uint64_t events_made_ = 0;
    double now_ = 0;
    double dispatcher_free_ = 0;
    double work_ = 0;
    Result result_;
};

}  // namespace sbstlab
