#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "store/catalog.hpp"

namespace sbstlab {

/// Indices of a plan, from `first` up to but without `end`.
struct Range {
    std::uint64_t first = 0;
    std::uint64_t end = 0;

    bool operator==(const Range&) const = default;
};

class RangeQueue {
public:
    std::uint64_t size() const { return size_; }
    const std::deque<Range>& ranges() const { return ranges_; }

    void push_back(Range range);
    void push_front(const std::vector<Range>& ranges);
    /// The queue must not be empty.
    std::uint64_t pop_front();
    /// These take `count` indices, or all if there are fewer.
    std::vector<Range> take_front(std::uint64_t count);
    std::vector<Range> take_back(std::uint64_t count);

private:
    std::deque<Range> ranges_;
    std::uint64_t size_ = 0;
};

/// One of `count` disjoint parts of a plan. Each has a share of every subject and method.
struct Shard {
    std::uint64_t number = 0;
    std::uint64_t count = 1;
};

/// How a shard stands.
struct Backlog {
    RangeQueue pending;
    std::uint64_t succeeded = 0;
    std::uint64_t failed = 0;
};

/// With `retry_failed`, failed runs count as pending.
Backlog find_backlog(const Shelf& shelf, Shard shard, bool retry_failed);

}  // namespace sbstlab
