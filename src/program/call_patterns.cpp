#include "program/call_patterns.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

namespace sbstlab {
namespace {

/// Longer blocks are not looked for, which keeps condensing linear in the trace.
constexpr std::size_t longest_repeated_block = 64;

/// Adds calls that lie `deeper` levels below those of `more`.
void add_calls(FunctionCalls& total, const FunctionCalls& more, int deeper) {
    const int shallowest = more.shallowest + deeper;
    total.shallowest = total.count == 0 ? shallowest : std::min(total.shallowest, shallowest);
    total.deepest = std::max(total.deepest, more.deepest + deeper);
    total.count += more.count;
    total.depth_sum += more.depth_sum + more.count * deeper;
}

}  // namespace

double FunctionCalls::level(Level reading) const {
    if (reading == Level::mean) return count > 0 ? depth_sum / count : 0;
    return reading == Level::min ? shallowest : deepest;
}

std::vector<bool> CallPatterns::add_trace(std::span<const std::int32_t> events) {
    std::vector<bool> entered(functions_);
    for (const std::int64_t event : events) {
        const std::int64_t function = std::abs(event) - 1;
        // A sandboxed subject can write over its own trace.
        if (static_cast<std::size_t>(function) >= functions_) break;
        if (event > 0) {
            open_.push_back({static_cast<int>(function), finished_.size()});
            entered[function] = true;
        }
        // After a longjmp, calls that never returned lie above the one that does.
        for (bool found = event > 0; !found && !open_.empty(); close_call())
            found = open_.back().function == function;
    }
    while (!open_.empty()) close_call();
    roots_.insert(roots_.end(), finished_.begin(), finished_.end());
    finished_.clear();
    return entered;
}

void CallPatterns::close_call() {
    const OpenCall call = open_.back();
    open_.pop_back();
    const std::span children = std::span(finished_).subspan(call.first_child);
    std::size_t hash = call.function;
    boost::hash_range(hash, children.begin(), children.end());
    const auto [first, end] = by_hash_.equal_range(hash);
    auto known = std::find_if(first, end, [&](const auto& entry) {
        const Pattern& pattern = patterns_[entry.second];
        return pattern.function == call.function && std::ranges::equal(pattern.children, children);
    });
    if (known == end) {
        known = by_hash_.emplace(hash, patterns_.size());
        patterns_.push_back({call.function, {children.begin(), children.end()}});
    }
    finished_.resize(call.first_child);
    finished_.push_back(known->second);
    drop_repeat(open_.empty() ? 0 : open_.back().first_child);
}

void CallPatterns::drop_repeat(std::size_t first_sibling) {
    const std::size_t longest = repeat_ == Repeat::single ? 1 : longest_repeated_block;
    const std::span siblings = std::span(finished_).subspan(first_sibling);
    for (std::size_t size = 1; size <= longest && 2 * size <= siblings.size(); ++size) {
        if (std::ranges::equal(siblings.last(size), siblings.last(2 * size).first(size))) {
            finished_.resize(finished_.size() - size);
            return;
        }
    }
}

std::vector<FunctionCalls> CallPatterns::calls() const {
    std::vector<FunctionCalls> of_patterns(patterns_.size());
    for (const std::uint32_t root : roots_) add_calls(of_patterns[root], {1, 1, 1, 1}, 0);
    std::vector<FunctionCalls> of_functions(functions_);
    for (std::size_t i = patterns_.size(); i-- > 0;) {
        for (const std::uint32_t child : patterns_[i].children)
            add_calls(of_patterns[child], of_patterns[i], 1);
        add_calls(of_functions[patterns_[i].function], of_patterns[i], 0);
    }
    return of_functions;
}

std::vector<int> critical_sequence(const std::vector<FunctionCalls>& calls, Level reading) {
    std::vector<int> sequence;
    for (int function = 0; function < std::ssize(calls); ++function) {
        if (calls[function].count > 0) sequence.push_back(function);
    }
    std::ranges::stable_sort(sequence, {}, [&](int function) {
        return std::pair(-calls[function].count, calls[function].level(reading));
    });
    return sequence;
}

}  // namespace sbstlab
