#include "program/call_patterns.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/random.hpp"

namespace sbstlab {
namespace {

using testing::ElementsAre;
using Trace = std::vector<std::int32_t>;

std::vector<double> counts_of(const Trace& trace, Repeat repeat) {
    CallPatterns patterns(3, repeat);
    patterns.add_trace(trace);
    std::vector<double> counts;
    for (const FunctionCalls& function : patterns.calls()) counts.push_back(function.count);
    return counts;
}

TEST(CallPatterns, FigureOneOfQianEtAl) {
    CallPatterns patterns(4, Repeat::single);
    patterns.add_trace(Trace{1, 2, 3, -3, 4, 3, -3, -4, 2, -2, -2, -1});
    const auto calls = patterns.calls();
    std::vector<std::array<double, 4>> table;
    table.reserve(calls.size());
    for (const FunctionCalls& f : calls)
        table.push_back({f.count, f.level(Level::min), f.level(Level::mean), f.level(Level::max)});
    EXPECT_THAT(table, ElementsAre(ElementsAre(1, 1, 1, 1), ElementsAre(2, 2, 2.5, 3),
                                   ElementsAre(2, 3, 3.5, 4), ElementsAre(1, 3, 3, 3)));
    EXPECT_EQ(patterns.distinct_patterns(), 5U);
    EXPECT_THAT(critical_sequence(calls, Level::min), ElementsAre(1, 2, 0, 3));
}

TEST(CallPatterns, BlocksCondenseOnlyOnRequest) {
    const Trace alternating{1, 2, -2, 3, -3, 2, -2, 3, -3, 2, -2, 3, -3, -1};
    EXPECT_THAT(counts_of(alternating, Repeat::single), ElementsAre(1, 3, 3));
    EXPECT_THAT(counts_of(alternating, Repeat::block), ElementsAre(1, 1, 1));
}

TEST(CallPatterns, ACrashClosesTheOpenCalls) {
    EXPECT_THAT(counts_of({1, 2, -2, 2, 3}, Repeat::single), ElementsAre(1, 2, 1));
}

/// Appends a random call to `trace`, and returns its condensed events.
Trace random_call(Trace& trace, int depth, Random& random) {
    const auto function = static_cast<std::int32_t>(1 + random.below(3));
    trace.push_back(function);
    Trace condensed{function};
    Trace previous;
    for (auto calls = depth == 0 ? 0 : random.below(5); calls > 0; --calls) {
        const Trace child = random_call(trace, depth - 1, random);
        if (child != previous) condensed.insert(condensed.end(), child.begin(), child.end());
        previous = child;
    }
    trace.push_back(-function);
    condensed.push_back(-function);
    return condensed;
}

TEST(CallPatterns, CountsEqualThoseOfATreeCondensedWhole) {
    Random random(1);
    for (int trial = 0; trial < 200; ++trial) {
        Trace trace;
        const Trace condensed = random_call(trace, 3, random);
        const auto count = [&](int function) { return std::ranges::count(condensed, function); };
        EXPECT_THAT(counts_of(trace, Repeat::single), ElementsAre(count(1), count(2), count(3)));
    }
}

}  // namespace
}  // namespace sbstlab
