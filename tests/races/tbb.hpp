// What we use of oneTBB, on plain threads, for the build with ThreadSanitizer. That cannot see how
// an uninstrumented TBB orders its tasks, and would take every loop for a race. Here it sees all,
// and a loop is shared by two threads however short it is.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <thread>

namespace tbb {
namespace detail {

inline thread_local int concurrency = 2;

/// Threads never end, as TBB's do not: some own a subject's processes.
class Pool {
public:
    static std::future<void> start(std::function<void()> work, int width = concurrency) {
        static Pool& pool = *new Pool;
        const std::scoped_lock lock(pool.mutex_);
        pool.tasks_.emplace_back([width, work = std::move(work)] {
            concurrency = width;
            work();
        });
        if (pool.tasks_.size() > pool.idle_) std::thread(&Pool::serve, &pool).detach();
        pool.given_.notify_one();
        return pool.tasks_.back().get_future();
    }

private:
    void serve() {
        for (std::unique_lock lock(mutex_);; lock.lock()) {
            ++idle_;
            given_.wait(lock, [&] { return !tasks_.empty(); });
            --idle_;
            auto task = std::move(tasks_.front());
            tasks_.pop_front();
            lock.unlock();
            task();
        }
    }

    std::mutex mutex_;
    std::condition_variable given_;
    std::deque<std::packaged_task<void()>> tasks_;
    std::size_t idle_ = 0;
};

inline std::size_t thread_number() {
    static std::atomic<std::size_t> threads;
    thread_local const std::size_t number = threads.fetch_add(1, std::memory_order_relaxed);
    return number;
}

}  // namespace detail

void parallel_invoke(const auto& first, const auto& second) {
    if (detail::concurrency == 1) return (void)first(), (void)second();
    std::future<void> other = detail::Pool::start(std::cref(second));
    try {
        first();
    } catch (...) {
        other.wait();
        throw;
    }
    other.get();
}

template <class Index>
void parallel_for(Index first, Index end, const auto& body) {
    const auto every_second = [&](Index from) {
        for (Index i = from; i < end; i += 2) body(i);
    };
    if (first + 1 >= end) return every_second(first);
    parallel_invoke([&] { every_second(first); }, [&] { every_second(first + 1); });
}

template <class Index>
struct blocked_range {
    blocked_range(Index first, Index last, std::size_t grain = 1)
        : first(first), last(last), grain(grain) {}
    Index begin() const { return first; }
    Index end() const { return last; }
    std::size_t size() const { return last - first; }

    Index first, last;
    std::size_t grain;
};

struct simple_partitioner {};

template <class Index>
void parallel_for(const blocked_range<Index>& all, const auto& body, simple_partitioner = {}) {
    parallel_for(std::size_t{0}, (all.last - all.first + all.grain - 1) / all.grain, [&](auto i) {
        const Index first = all.first + i * all.grain;
        body(blocked_range<Index>(first, std::min<Index>(first + all.grain, all.last)));
    });
}

class task_arena {
public:
    explicit task_arena(int threads, int = 1) : threads_(threads) {}
    void enqueue(std::function<void()> work) const { detail::Pool::start(work, threads_); }
    void execute(const auto& work) const { detail::Pool::start(std::cref(work), threads_).get(); }

private:
    int threads_;
};

namespace this_task_arena {
auto isolate(const auto& work) { return work(); }
inline int max_concurrency() { return detail::concurrency; }
}  // namespace this_task_arena

namespace info {
inline int default_concurrency() { return 2; }
}  // namespace info

struct global_control {
    enum parameter { max_allowed_parallelism };
    global_control(parameter, std::size_t) {}
};

/// Without a lock, which would order the threads and so hide their races.
template <class Item>
class enumerable_thread_specific {
public:
    Item& local() {
        std::optional<Item>& item = items_.at(detail::thread_number());
        return item ? *item : item.emplace();
    }

private:
    std::array<std::optional<Item>, 256> items_;
};

struct collaborative_once_flag {
    std::mutex mutex;
    std::atomic<bool> done = false;
};

void collaborative_call_once(collaborative_once_flag& flag, const auto& work) {
    if (flag.done.load(std::memory_order_acquire)) return;
    const std::scoped_lock lock(flag.mutex);
    if (!flag.done) work();
    flag.done = true;
}

}  // namespace tbb
