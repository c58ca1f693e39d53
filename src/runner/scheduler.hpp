#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "runner/ranges.hpp"

/// Who does which run. These classes are told the time and touch neither threads nor MPI, so a
/// simulation can drive them.
namespace sbstlab {

/// The state of one rank's threads.
struct Load {
    std::uint64_t queued = 0;
    std::uint64_t running = 0;
    /// Totals since the start. The failed are among the finished.
    std::uint64_t finished = 0;
    std::uint64_t failed = 0;
    double busy_seconds = 0;
};

/// What a rank tells the dispatcher.
struct Note {
    /// Since its last note.
    std::uint64_t finished = 0;
    std::uint64_t failed = 0;
    std::uint64_t wanted = 0;
    /// How many queued runs it gives back.
    std::uint64_t surplus = 0;
};

/// Keeps a rank supplied with a few hundredths of a second of work. It asks ahead while runs are
/// short, and gives runs back when they turn out long, so none is stuck behind a slow one.
class Pacer {
public:
    Pacer(std::uint64_t threads, int ranks);

    std::optional<Note> step(double now, const Load& load);
    void note_grant() { asking_ = false; }

    /// The next step is due when fewer runs than this are queued or running,
    std::uint64_t low_mark() const { return asking_ ? 0 : low_mark_; }
    /// or else after this many seconds.
    double horizon() const { return horizon_; }
    bool is_asking() const { return asking_; }

private:
    std::uint64_t wanted_reserve(double now, const Load& load);

    std::uint64_t threads_;
    double horizon_;
    bool asking_ = false;
    std::uint64_t low_mark_ = 0;
    std::optional<double> seconds_per_run_;
    Load seen_;
    double last_progress_ = 0;
    Load noted_;
    double last_note_ = 0;
};

/// Holds the runs that no rank holds. It lives on rank 0.
class Dispatcher {
public:
    struct Grant {
        int rank = 0;
        std::vector<Range> runs;
    };

    Dispatcher(RangeQueue pending, int ranks)
        : pending_(std::move(pending)), total_(pending_.size()), ranks_(ranks) {}

    void receive(int rank, const Note& note, const std::vector<Range>& returned);
    /// A request waits here while there is nothing to give.
    std::optional<Grant> next_grant();

    std::uint64_t total() const { return total_; }
    std::uint64_t finished() const { return finished_; }
    std::uint64_t failed() const { return failed_; }

private:
    struct Request {
        int rank;
        std::uint64_t wanted;
    };

    RangeQueue pending_;
    std::uint64_t total_;
    std::uint64_t ranks_;
    std::uint64_t finished_ = 0;
    std::uint64_t failed_ = 0;
    std::deque<Request> requests_;
};

}  // namespace sbstlab
