#include <cmath>

#include "fixture.hpp"

namespace sbstlab::suites::fixture {
namespace {

using testing::ElementsAre;

Order naive_picks(const Greedy& rule, Order left, std::set<std::uint32_t>& covered) {
    const auto gain = [&](TestIndex test) {
        std::int64_t sum = 0;
        for (const std::uint32_t column : rule.matrix[test]) {
            if (!covered.contains(column)) sum += rule.weights.empty() ? 1 : rule.weights[column];
        }
        return static_cast<double>(sum) / (rule.costs.empty() ? 1 : rule.costs[test]);
    };
    std::erase_if(left, [&](TestIndex test) { return rule.total(rule.matrix.row_of(test)) == 0; });
    Order order;
    while (!left.empty()) {
        const auto best = std::ranges::max_element(left, {}, gain);
        if (gain(*best) > 0) {
            covered.insert(rule.matrix[*best].begin(), rule.matrix[*best].end());
            order.push_back(*best);
            left.erase(best);
        } else if (rule.reset == Reset::stalled ||
                   (rule.reset == Reset::full && covered.size() == rule.matrix.columns())) {
            covered.clear();
        } else {
            break;
        }
    }
    return order;
}

TEST(Greedy, EqualsANaiveOneUnderEveryRule) {
    std::set<bool> layouts;
    for_cases(400, [&](Random& random) {
        const Matrix matrix = matrix_of(random_rows(random, 24));
        layouts.insert(matrix.dense());
        Weights weights(random.chance(0.5) ? matrix.columns() : 0);
        const std::int64_t scale = random.chance(0.5) ? 1 : 1LL << 30;
        for (auto& weight : weights) weight = scale * static_cast<std::int64_t>(random.below(4));
        std::vector<double> costs(random.chance(0.4) ? matrix.tests() : 0);
        for (double& cost : costs) cost = 1 + static_cast<double>(random.below(4));
        const Greedy rule{matrix, weights, costs, static_cast<Reset>(random.below(3))};
        std::vector<std::uint64_t> covered;
        std::set<std::uint32_t> naive_covered;
        for (int call = 0; call < 2; ++call) {
            Order tests = first_tests(matrix.tests());
            random.shuffle(tests);
            if (call == 0) tests.resize(random.below(tests.size() + 1));
            EXPECT_EQ(rule.pick(tests, &covered), naive_picks(rule, tests, naive_covered));
        }
    });
    EXPECT_EQ(layouts.size(), 2);
}

TEST(Greedy, FindsTheBestAmongManyBlocksOfRows) {
    for (const auto& [tests, units] : {std::pair{600, 24}, std::pair{1500, 200}}) {
        Random random(tests);
        Rows rows(tests);
        for (auto& row : rows) {
            for (int i = 0; i < 5; ++i) row.push_back(random.below(units));
        }
        const Matrix matrix = matrix_of(rows);
        const Greedy rule{matrix, {}, {}, matrix.dense() ? Reset::stalled : Reset::never};
        std::set<std::uint32_t> covered;
        EXPECT_EQ(rule.pick(first_tests(tests)), naive_picks(rule, first_tests(tests), covered));
    }
}

TEST(Greedy, SeesPastTheFirstBlockOfASparseIndex) {
    // Each pair of tests shares a unit, so its second gains less once its first is taken.
    constexpr UnitId pairs = 35'000;
    MatrixBuilder builder;
    for (UnitId test = 0; test < 2 * pairs; ++test) {
        builder.add(test);
        builder.add(2 * pairs + test % pairs);
        builder.end_test();
    }
    const Matrix matrix = std::move(builder).build();
    Order tests;
    for (TestIndex pair = 0; pair < pairs; ++pair)
        tests.insert(tests.end(), {pair, static_cast<TestIndex>(pair + pairs)});
    Order expected = first_tests(2 * pairs);
    EXPECT_TRUE((Greedy{matrix, {}, {}, Reset::never}.pick(tests)) == expected);
}

TEST(Greedy, TieAndResetRulesDiffer) {
    const Lab lab({{1, 2, 3, 9}, {4}, {3, 4}, {1}, {1, 2}});
    EXPECT_THAT(lab.tests("additional", first_ties), ElementsAre(0, 1, 2, 4, 3));
    EXPECT_THAT(lab.tests("additional", {{"ties", "total"}}), ElementsAre(0, 2, 4, 1, 3));
    EXPECT_THAT(lab.tests("additional", {{"ties", "first"}, {"reset", "never"}}),
                ElementsAre(0, 1, 2, 3, 4));
    EXPECT_THAT(lab.tests("total", first_ties), ElementsAre(0, 2, 4, 1, 3));
}

TEST(Greedy, RandomTiesReachEveryOutcome) {
    const Lab lab(lecture);
    std::set<Order> orders;
    for (int seed = 1; seed <= 20; ++seed) orders.insert(lab.tests("additional", {}, seed));
    EXPECT_THAT(orders, ElementsAre(Order{0, 1, 2, 3}, Order{0, 1, 3, 2}));
}

TEST(Greedy, EachTiedTestIsAsLikelyInEveryRound) {
    // Each round is one test with unit 1 and one with unit 2, in either order.
    Rows rows(40, {1});
    rows.resize(60, {2});
    const Lab lab(rows);
    for (const char* method : {"additional", "lexicographic"}) {
        double rare_first = 0;
        for (int seed = 0; seed < 600; ++seed)
            rare_first += lab.tests(method, {}, seed)[20] >= 40 ? 1 : 0;
        EXPECT_NEAR(rare_first / 600, 10.0 / 40, 0.06) << method;
    }
}

TEST(Greedy, RandomTiesStillTakeABestTest) {
    for_cases(150, [](Random& random) {
        const Matrix matrix = matrix_of(random_rows(random, 60, 20));
        std::vector<double> costs(random.chance(0.5) ? matrix.tests() : 0);
        for (double& cost : costs) cost = 1 + static_cast<double>(random.below(2));
        const Greedy rule{matrix, {}, costs, Reset::stalled, {}, &random};
        const Order tests = first_tests(matrix.tests());
        const Order picked = rule.pick(tests);
        Order order = picked;
        append_rest(order, tests);
        // Listed in the order that it gave, each pick wins its tie.
        std::set<std::uint32_t> covered;
        EXPECT_EQ(naive_picks(rule, order, covered), picked);
    });
}

TEST(Greedy, UsesChangesWeightsAndCosts) {
    const Lab lab(Keys{{"line.txt", lines_of(lecture)},
                       {"changed.txt", "1\n2\n8\n"},
                       {"weights.txt", "8 0.5\n6 0.1\n7 0.2\n1 0.3\n"},
                       {"costs.txt", "8\n3\n0\n1\n"}});
    EXPECT_THAT(lab.tests("total", {{"ties", "first"}, {"scope", "changed"}}),
                ElementsAre(3, 0, 2, 1));
    EXPECT_THAT(lab.tests("additional", {{"ties", "first"}, {"scope", "changed"}}),
                ElementsAre(3, 2, 0, 1));
    // 0.1 + 0.2 ties with 0.3, either way round.
    EXPECT_THAT(lab.tests("total", {{"ties", "first"}, {"weight", "supplied"}}),
                ElementsAre(2, 1, 3, 0));
    std::set<TestIndex> seconds;
    for (int seed = 1; seed < 20; ++seed)
        seconds.insert(lab.tests("total", {{"weight", "supplied"}}, seed)[1]);
    EXPECT_THAT(seconds, ElementsAre(1, 3));
    EXPECT_THAT(lab.tests("additional", {{"per_cost", "true"}}), ElementsAre(2, 3, 1, 0));
}

TEST(Weights, FollowTheirFormulas) {
    const Matrix matrix = matrix_of({{1, 2, 3}, {2, 3}, {3}, {3}, {}});
    const auto ratio = [&](Weighting weighting) {
        const Weights weights = weights_of(matrix, weighting);
        return static_cast<double>(weights[1]) / static_cast<double>(weights[2]);
    };
    EXPECT_EQ(ratio(Weighting::inverse), 2);
    EXPECT_EQ(ratio(Weighting::complement), 3);
    EXPECT_NEAR(ratio(Weighting::log), std::log(2.5) / std::log(1.25), 1e-10);
}

TEST(Lexicographic, OrdersTheLecturesExample) {
    const Lab lab(lecture);
    EXPECT_THAT(lab.tests("lexicographic"), ElementsAre(0, 1, 3, 2));
    EXPECT_EQ(lab.metric("apsc", "lexicographic"), 21.0 / 32);
}

TEST(Lexicographic, EqualsSortingEveryVector) {
    for_cases(150, [](Random& random) {
        const Rows rows = random_rows(random, 20, 40);
        const auto sorted_counts = [&](TestIndex test, Order order) {
            std::vector<int> counts(40);
            order.push_back(test);
            for (const TestIndex taken : order) {
                for (const UnitId unit : rows[taken]) ++counts[unit];
            }
            std::ranges::sort(counts);
            return counts;
        };
        EXPECT_EQ(Lab(rows).tests("lexicographic", first_ties),
                  by_greatest(rows.size(), sorted_counts));
    });
}

TEST(Optimal, EqualsTheBestOfAllOrders) {
    int greedy_fell_short = 0;
    for_cases(150, [&](Random& random) {
        Rows faults(5);
        for (UnitId fault = 0; fault < 10; ++fault) {
            for (int i = 0; i < 2; ++i) faults[random.below(5)].push_back(fault);
        }
        double best = 0;
        Order order = first_tests(5);
        do {
            std::map<UnitId, int> first;
            for (int i = 0; i < 5; ++i) {
                for (const UnitId fault : faults[order[i]]) first.emplace(fault, i + 1);
            }
            double sum = 0;
            for (const auto& [fault, position] : first) sum += position;
            best = std::max(best, 1 - sum / 50 + 0.1);
        } while (std::ranges::next_permutation(order).found);

        const Lab lab(Keys{{"line.txt", "1\n1\n1\n1\n1\n"}, {"faults.txt", lines_of(faults)}});
        EXPECT_NEAR(lab.metric("apfd", "optimal"), best, 1e-12);
        EXPECT_EQ(lab.metric("proven", "optimal"), 1);
        const bool short_of_best =
            lab.metric("apfd", "optimal", {{"search", "greedy"}}) < best - 1e-12;
        EXPECT_EQ(lab.metric("proven", "optimal", {{"search", "greedy"}}), short_of_best ? 0 : 1);
        EXPECT_EQ(lab.metric("proven", "optimal", {{"steps", "0"}}), 0);
        greedy_fell_short += short_of_best ? 1 : 0;
    });
    EXPECT_GT(greedy_fell_short, 0);
}

}  // namespace
}  // namespace sbstlab::suites::fixture
