#include "runner/ranges.hpp"

#include <algorithm>

namespace sbstlab {

void RangeQueue::push_back(Range range) {
    if (range.first == range.end) return;
    size_ += range.end - range.first;
    if (!ranges_.empty() && ranges_.back().end == range.first) {
        ranges_.back().end = range.end;
    } else {
        ranges_.push_back(range);
    }
}

void RangeQueue::push_front(const std::vector<Range>& ranges) {
    ranges_.insert(ranges_.begin(), ranges.begin(), ranges.end());
    for (const Range& range : ranges) size_ += range.end - range.first;
}

std::uint64_t RangeQueue::pop_front() {
    const std::uint64_t index = ranges_.front().first++;
    if (index + 1 == ranges_.front().end) ranges_.pop_front();
    --size_;
    return index;
}

std::vector<Range> RangeQueue::take_front(std::uint64_t count) {
    std::vector<Range> taken;
    while (count > 0 && size_ > 0) {
        Range& front = ranges_.front();
        const std::uint64_t part = std::min(count, front.end - front.first);
        taken.push_back({front.first, front.first + part});
        front.first += part;
        if (front.first == front.end) ranges_.pop_front();
        count -= part;
        size_ -= part;
    }
    return taken;
}

std::vector<Range> RangeQueue::take_back(std::uint64_t count) {
    std::vector<Range> taken;
    while (count > 0 && size_ > 0) {
        Range& back = ranges_.back();
        const std::uint64_t part = std::min(count, back.end - back.first);
        taken.push_back({back.end - part, back.end});
        back.end -= part;
        if (back.first == back.end) ranges_.pop_back();
        count -= part;
        size_ -= part;
    }
    std::ranges::reverse(taken);
    return taken;
}

Backlog find_backlog(const Shelf& shelf, Shard shard, bool retry_failed) {
    // The plan is dealt out in rounds of one stripe a shard. Each round starts with the next
    // shard, so that none always gets the same value of an axis.
    constexpr std::uint64_t least_rounds = 1024;
    const std::uint64_t size = shelf.plan->size;
    const std::uint64_t stripe = std::max<std::uint64_t>(1, size / shard.count / least_rounds);
    Backlog backlog;
    auto run = shelf.runs.begin();
    for (std::uint64_t round = 0; round * shard.count * stripe < size; ++round) {
        const std::uint64_t place = round * shard.count + (shard.number + round) % shard.count;
        std::uint64_t next = std::min(place * stripe, size);
        const std::uint64_t end = std::min(next + stripe, size);
        for (; run != shelf.runs.end() && run->index < end; ++run) {
            if (run->index < next || (!run->ok && retry_failed)) continue;
            ++(run->ok ? backlog.succeeded : backlog.failed);
            backlog.pending.push_back({next, run->index});
            next = run->index + std::uint64_t{1};
        }
        backlog.pending.push_back({next, end});
    }
    return backlog;
}

}  // namespace sbstlab
