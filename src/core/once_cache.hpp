#pragma once

#include <oneapi/tbb/collaborative_call_once.h>

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace sbstlab {

/// Results that several runs share. Each is computed by the first thread that asks, while the
/// others help or wait. Past `capacity` the oldest is forgotten, so memory stays flat.
template <class Key, class Result>
class OnceCache {
public:
    explicit OnceCache(std::size_t capacity) : capacity_(capacity) {}

    template <class Compute>
    std::shared_ptr<const Result> get(const Key& key, const Compute& compute) const {
        const std::shared_ptr<Slot> slot = slot_for(key);
        tbb::collaborative_call_once(slot->once, [&] { slot->result.emplace(compute()); });
        return {slot, &*slot->result};
    }

private:
    struct Slot {
        tbb::collaborative_once_flag once;
        std::optional<Result> result;
    };

    std::shared_ptr<Slot> slot_for(const Key& key) const {
        const std::scoped_lock lock(mutex_);
        if (const auto found = slots_.find(key); found != slots_.end()) return found->second;
        if (oldest_first_.size() == capacity_) {
            slots_.erase(oldest_first_.front());
            oldest_first_.pop_front();
        }
        oldest_first_.push_back(key);
        return slots_[key] = std::make_shared<Slot>();
    }

    std::size_t capacity_;
    mutable std::mutex mutex_;
    mutable std::map<Key, std::shared_ptr<Slot>> slots_;
    mutable std::deque<Key> oldest_first_;
};

}  // namespace sbstlab
