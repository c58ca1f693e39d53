#pragma once

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <condition_variable>
#include <mutex>

#include "runner/scheduler.hpp"
#include "spec/experiment.hpp"
#include "store/journal.hpp"

namespace sbstlab {

/// The threads of one rank. Each takes one run at a time from a queue and writes it to the journal.
/// A thread that finds the queue empty goes back to TBB, and helps in the loops of other runs.
class Workers {
public:
    Workers(const Experiment& experiment, JournalWriter& journal, int threads);
    /// Drops the queue and waits for the runs under way.
    ~Workers();

    void give(const std::vector<Range>& runs);
    std::vector<Range> take_back(std::uint64_t count);
    Load load();

    /// Returns after `seconds`, or once fewer than `low_mark` runs are left, or when the last ends.
    void wait(double seconds, std::uint64_t low_mark);

private:
    void work() noexcept;
    std::uint64_t held() const { return queue_.size() + load_.running; }

    const Experiment& experiment_;
    JournalWriter& journal_;
    std::uint64_t threads_;
    tbb::global_control parallelism_;
    tbb::task_arena arena_;

    std::mutex mutex_;
    std::condition_variable ran_low_;
    RangeQueue queue_;
    Load load_;
    std::uint64_t tasks_ = 0;
    std::uint64_t low_mark_ = 0;
    bool emptied_ = false;
};

}  // namespace sbstlab
