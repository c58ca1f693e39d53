#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

namespace sbstlab {

/// What condensing drops: a call that repeats the one before it, or a repeated run of calls too.
enum class Repeat { single, block };

/// Which of a function's depths is its level.
enum class Level { min, mean, max };

struct FunctionCalls {
    double count = 0;
    double depth_sum = 0;
    int shallowest = 0;
    int deepest = 0;

    /// ML: the tested function has level 1. One that is never called has 0.
    double level(Level reading) const;
};

/// Condensed sequence patterns (Qian et al., Algorithm 1). A pattern is a call with all calls
/// below it; equal patterns are stored once.
class CallPatterns {
public:
    CallPatterns(std::size_t functions, Repeat repeat) : functions_(functions), repeat_(repeat) {}

    /// Function f enters as f + 1 and leaves as -(f + 1). Calls left open, as by a crash, are
    /// closed. Returns which functions were entered.
    std::vector<bool> add_trace(std::span<const std::int32_t> events);

    std::size_t distinct_patterns() const { return patterns_.size(); }
    /// Per function, over all condensed traces.
    std::vector<FunctionCalls> calls() const;

private:
    struct Pattern {
        int function;
        std::vector<std::uint32_t> children;
    };
    struct OpenCall {
        int function;
        std::size_t first_child;
    };

    void close_call();
    void drop_repeat(std::size_t first_sibling);

    std::size_t functions_;
    Repeat repeat_;
    /// A pattern stands after its children.
    std::vector<Pattern> patterns_;
    std::unordered_multimap<std::size_t, std::uint32_t> by_hash_;
    std::vector<std::uint32_t> roots_;
    std::vector<OpenCall> open_;
    /// The finished children of all open calls, outermost first.
    std::vector<std::uint32_t> finished_;
};

/// Algorithm 2: the functions that were called, most often first, then shallowest first.
std::vector<int> critical_sequence(const std::vector<FunctionCalls>& calls, Level reading);

}  // namespace sbstlab
