#include <gmock/gmock.h>

#include "generation/hybrid/rarity.hpp"
#include "generation/hybrid/tactics.hpp"
#include "generation/preference_sorting.hpp"
#include "generation/variable_search.hpp"

namespace sbstlab::generation {
namespace {

using ::testing::ElementsAre;

std::uint64_t apart(std::uint64_t a, std::uint64_t b) { return a < b ? b - a : a - b; }

TEST(LineSearch, PatternSearchDoublesItsStepsAndStartsAgainAfterOvershooting) {
    std::vector<std::uint64_t> tried;
    const Line line{1000, false, [&](std::uint64_t value) {
                        tried.push_back(value);
                        return apart(value, 112);
                    }};
    EXPECT_EQ(search_line(LocalSearch::pattern, line, {100, 12}).value, 112);
    EXPECT_THAT(tried, ElementsAre(99, 101, 103, 107, 115, 131, 114, 116, 112, 108, 111, 113));
}

TEST(LineSearch, EachFindsTheLowestPointOfAValleyAndLatticeSearchTakesFewestSteps) {
    Random random(1);
    std::array<int, 3> evaluations{};
    for (int round = 0; round < 300; ++round) {
        const std::uint64_t last = random.next() >> (4 + random.below(60));
        const std::uint64_t lowest = random.up_to(last);
        const std::uint64_t start = random.up_to(last);
        const auto cost = [&](std::uint64_t at) {
            return apart(at, lowest) * (at < lowest ? 1 : 7);
        };
        for (const int kind : {0, 1, 2}) {
            const Line line{last, false, [&](std::uint64_t value) {
                                EXPECT_LE(value, last);
                                ++evaluations[kind];
                                return cost(value);
                            }};
            EXPECT_EQ(search_line(static_cast<LocalSearch>(kind), line, {start, cost(start)}).value,
                      lowest)
                << kind;
        }
    }
    EXPECT_GT(evaluations[0], evaluations[1]);
    EXPECT_GT(evaluations[1], evaluations[2]);
}

TEST(LineSearch, OnlyScaledStepsLeaveAPlateau) {
    const auto cost = [](std::uint64_t value) { return apart(value >> 20, 77); };
    const LinePoint start{(5 << 20) + 1234, 72};
    EXPECT_EQ(search_line(LocalSearch::pattern, {1 << 30, false, cost}, start).cost, 72);
    EXPECT_LT(search_line(LocalSearch::pattern, {1 << 30, true, cost}, start).cost, 16);
}

std::vector<std::pair<int, int>> fronts_of(const std::vector<RankedTest>& ranked) {
    std::vector<std::pair<int, int>> fronts;
    fronts.reserve(ranked.size());
    for (const RankedTest& one : ranked) fronts.emplace_back(one.test, one.front);
    return fronts;
}

TEST(PreferenceSorting, TheClosestToEachGoalGoBeforeTheRestOfTheParetoFront) {
    // Tests 0 to 3 are all undominated, and 3 is as close as 2 but shorter.
    const MissTable table{2, {5, 5, 1, 9, 9, 1, 9, 1, 6, 6}, {0, 0, 4, 3, 0}};
    EXPECT_EQ(fronts_of(sort_by_preference(table, 5, Diversity::subvector)),
              (std::vector<std::pair<int, int>>{{1, 0}, {3, 0}, {0, 1}, {2, 1}, {4, 2}}));
}

TEST(PreferenceSorting, WithinAFrontATestThatIsBeatenOnFewerGoalsGoesFirst) {
    const MissTable table{3, {0, 0, 0, 1, 5, 5, 5, 1, 1}, {0, 0, 0}};
    EXPECT_EQ(fronts_of(sort_by_preference(table, 2, Diversity::subvector)),
              (std::vector<std::pair<int, int>>{{0, 0}, {2, 1}}));
}

TEST(PreferenceSorting, LaterFrontsFollowTheLongestChainOfDominance) {
    Random random(2);
    for (int round = 0; round < 50; ++round) {
        const std::size_t tests = 1 + random.below(150);
        MissTable table{1 + random.below(4), {}, std::vector<std::size_t>(tests)};
        for (std::size_t i = 0; i < tests * table.goals; ++i)
            table.misses.push_back(random.below(5));
        const auto dominates = [&](const RankedTest& a, const RankedTest& b) {
            const std::span first(table.row(a.test), table.goals);
            const std::span second(table.row(b.test), table.goals);
            return std::ranges::equal(first, second, std::less_equal()) &&
                   !std::ranges::equal(first, second);
        };
        const auto ranked = sort_by_preference(table, tests, static_cast<Diversity>(round % 2));
        ASSERT_EQ(ranked.size(), tests);
        for (const RankedTest& test : ranked) {
            std::uint32_t expected = 1;
            for (const RankedTest& other : ranked) {
                if (dominates(other, test)) expected = std::max(expected, other.front + 1);
            }
            EXPECT_TRUE(test.front == 0 || test.front == expected);
        }
    }
}

TEST(Rarities, GivesTheLatestInputOfARareOutcomeUntilItsDrawsHaveMadeItCommon) {
    const auto make = [] { return std::make_shared<const Sample>(); };
    const SharedSample earlier = make();
    const SharedSample later = make();
    const SharedSample common = make();
    const std::array rare_way{sbst_visit{.fork = 1, .taken = {0, 1}}};
    const std::array common_way{sbst_visit{.fork = 1, .taken = {1, 0}}};
    Rarities rarities(2);
    rarities.absorb(earlier, rare_way);
    rarities.absorb(later, rare_way);
    for (int i = 0; i < 100; ++i) rarities.absorb(common, common_way);
    Random random(1);
    std::vector<SharedSample> drawn(50);
    std::ranges::generate(drawn, [&] { return rarities.draw(random); });
    EXPECT_THAT(std::vector(drawn.begin(), drawn.begin() + 20), ::testing::Each(later));
    EXPECT_THAT(drawn, ::testing::Contains(common));
}

TEST(TacticShares, AFruitfulTacticGetsMoreAndNoneStarves) {
    TacticShares shares(3);
    std::array<int, 3> executions{};
    for (int round = 0; round < 3000; ++round) {
        const std::size_t tactic = shares.next();
        const int cost = tactic == 2 ? 100 : 10;
        executions[tactic] += cost;
        shares.record(tactic, cost, tactic == 1 ? 1 : 0);
    }
    EXPECT_GT(executions[1], 3 * executions[0]);
    EXPECT_GT(executions[0], executions[1] / 6);
    EXPECT_NEAR(executions[2], executions[0], executions[0] / 5.0);
}

}  // namespace
}  // namespace sbstlab::generation
