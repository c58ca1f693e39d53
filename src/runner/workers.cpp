#include "runner/workers.hpp"

#include "runner/execute.hpp"
#include "runner/stop.hpp"
#include "store/frame.hpp"

namespace sbstlab {

// The main thread only steers, so the arena keeps no place for it.
Workers::Workers(const Experiment& experiment, JournalWriter& journal, int threads)
    : experiment_(experiment),
      journal_(journal),
      threads_(threads),
      parallelism_(tbb::global_control::max_allowed_parallelism, threads + 1),
      arena_(threads, 0) {}

Workers::~Workers() {
    std::unique_lock lock(mutex_);
    queue_ = {};
    ran_low_.wait(lock, [&] { return tasks_ == 0; });
}

void Workers::give(const std::vector<Range>& runs) {
    const std::scoped_lock lock(mutex_);
    for (const Range& range : runs) queue_.push_back(range);
    for (; tasks_ < std::min(threads_, held()); ++tasks_) arena_.enqueue([this] { work(); });
}

std::vector<Range> Workers::take_back(std::uint64_t count) {
    const std::scoped_lock lock(mutex_);
    return queue_.take_back(count);
}

Load Workers::load() {
    const std::scoped_lock lock(mutex_);
    load_.queued = queue_.size();
    emptied_ = false;
    return load_;
}

void Workers::wait(double seconds, std::uint64_t low_mark) {
    std::unique_lock lock(mutex_);
    low_mark_ = low_mark;
    ran_low_.wait_for(lock, std::chrono::duration<double>(seconds),
                      [&] { return emptied_ || held() < low_mark; });
    low_mark_ = 0;
}

void Workers::work() noexcept {
    RunBuilder builder(experiment_);
    std::string bytes;
    std::unique_lock lock(mutex_);
    while (queue_.size() > 0 && !stop_flag()) {
        const std::uint64_t index = queue_.pop_front();
        ++load_.running;
        lock.unlock();
        const auto done = execute(experiment_, builder.build(index));
        if (done) {
            bytes.clear();
            frame::append_run(bytes, index, done->record, done->seconds);
            journal_.append(bytes);
        }
        lock.lock();
        --load_.running;
        if (!done) break;
        ++load_.finished;
        load_.failed += done->record.status == "ok" ? 0 : 1;
        load_.busy_seconds += done->seconds;
        if (held() + 1 == low_mark_) ran_low_.notify_one();
    }
    emptied_ = --tasks_ == 0;
    if (emptied_) ran_low_.notify_one();
}

}  // namespace sbstlab
