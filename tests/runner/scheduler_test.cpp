#include <gmock/gmock.h>

#include <cmath>

#include "core/random.hpp"
#include "simulation.hpp"

namespace sbstlab {
namespace {

using testing::Each;
using testing::ElementsAre;

double draw_for(std::uint64_t index) { return Random(static_cast<std::int64_t>(index)).unit(); }

TEST(RangeQueue, TakesFromBothEndsAcrossRanges) {
    RangeQueue queue;
    for (const Range range : {Range{0, 2}, {2, 3}, {5, 5}, {7, 9}, {20, 22}})
        queue.push_back(range);
    EXPECT_EQ(queue.size(), 7);
    EXPECT_THAT(queue.take_back(3), ElementsAre(Range{8, 9}, Range{20, 22}));
    EXPECT_EQ(queue.pop_front(), 0);
    queue.push_front({{40, 41}});
    EXPECT_THAT(queue.take_front(99), ElementsAre(Range{40, 41}, Range{1, 3}, Range{7, 8}));
    EXPECT_EQ(queue.size(), 0);
}

TEST(Backlog, ShardsCoverWhatIsMissingExactlyOnce) {
    Random random(1);
    for (int trial = 0; trial < 40; ++trial) {
        auto plan = std::make_shared<StoredPlan>();
        plan->size = 1 + random.below(trial % 2 == 0 ? 30 : 9000);
        const bool retry = random.chance(0.5);
        Shelf shelf{{}, plan};
        std::vector<int> missing(plan->size, 1);
        for (std::uint64_t index = 0; index < plan->size; ++index) {
            if (random.chance(0.5)) continue;
            shelf.runs.push_back({index, random.chance(0.7), 0, 0});
            missing[index] = retry && !shelf.runs.back().ok ? 1 : 0;
        }
        std::vector<int> dealt(plan->size);
        std::uint64_t accounted = 0;
        const std::uint64_t shards = 1 + random.below(7);
        for (std::uint64_t shard = 0; shard < shards; ++shard) {
            Backlog backlog = find_backlog(shelf, {shard, shards}, retry);
            accounted += backlog.succeeded + backlog.failed + backlog.pending.size();
            while (backlog.pending.size() > 0) ++dealt.at(backlog.pending.pop_front());
        }
        EXPECT_EQ(dealt, missing);
        EXPECT_EQ(accounted, plan->size);
    }
}

TEST(Scheduler, DoesEveryRunOnceOnAnyCluster) {
    Random random(2);
    for (int trial = 0; trial < 40; ++trial) {
        const Simulation::Cluster cluster{.ranks = 1 + static_cast<int>(random.below(9)),
                                          .threads = 1 + random.below(4),
                                          .latency = random.unit() * 0.05};
        const auto length = [](std::uint64_t index) { return std::pow(1e-5, draw_for(index / 7)); };
        EXPECT_THAT(Simulation(cluster, 1 + random.below(400), length).run().times_done, Each(1));
    }
}

TEST(Scheduler, SharesSlowRunsThatFollowFastOnes) {
    // One grant of fast runs would take in all eight slow ones.
    const auto length = [](std::uint64_t index) { return index < 20'000 ? 1e-5 : 10.0; };
    EXPECT_GT(Simulation({.ranks = 8}, 20'008, length).run().efficiency, 0.95);
}

TEST(Scheduler, SendsFewMessagesForShortRuns) {
    const auto result = Simulation({.ranks = 2}, 50'000, [](std::uint64_t) { return 1e-5; }).run();
    EXPECT_LT(result.messages, 300);
}

TEST(Scheduler, KeepsAThousandRanksBusy) {
    const auto length = [](std::uint64_t index) { return std::pow(1e-3, draw_for(index)); };
    const auto result = Simulation({.ranks = 1024}, 100'000, length).run();
    EXPECT_GT(result.efficiency, 0.9);
    EXPECT_THAT(result.times_done, Each(1));
}

}  // namespace
}  // namespace sbstlab
