#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "stats/adjustment.hpp"
#include "stats/correlation.hpp"
#include "stats/distributions.hpp"
#include "stats/effects.hpp"
#include "stats/indices.hpp"
#include "stats/means.hpp"
#include "stats/outcomes.hpp"
#include "stats/rank_tests.hpp"

namespace sbstlab::stats {
namespace {

class Simulation : public testing::Test {
protected:
    double unit() { return (static_cast<double>(engine_() >> 11) + 0.5) * 0x1p-53; }
    /// Skewed, like the evaluations of a search.
    double duration() { return -std::log(unit()); }

    template <class Draw>
    static std::vector<double> draws(std::size_t count, const Draw& draw) {
        std::vector<double> values(count);
        std::ranges::generate(values, draw);
        return values;
    }

    template <class Trial>
    static double rate(int trials, const Trial& trial) {
        int hits = 0;
        for (int i = 0; i < trials; ++i) hits += trial() ? 1 : 0;
        return 1.0 * hits / trials;
    }

    /// Two standard errors above 5%.
    static double allowed(int trials) { return 0.05 + 2 * std::sqrt(0.05 * 0.95 / trials); }

private:
    std::mt19937_64 engine_{1};
};

double pairs_won(const std::vector<double>& values, unsigned in_x) {
    double u = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        for (std::size_t j = 0; j < values.size(); ++j) {
            if ((in_x >> i & 1) == 0 || (in_x >> j & 1) == 1) continue;
            u += values[i] > values[j] ? 1 : values[i] == values[j] ? 0.5 : 0;
        }
    }
    return u;
}

TEST_F(Simulation, ExactMannWhitneyEqualsEnumeration) {
    for (int trial = 0; trial < 60; ++trial) {
        const int n = 1 + trial % 8;
        const auto values = draws(9, [&] { return std::floor(unit() * (2 + trial % 7)); });
        const double observed = pairs_won(values, (1U << n) - 1);
        double splits = 0;
        double as_large = 0;
        for (unsigned in_x = 0; in_x < 1U << 9; ++in_x) {
            if (std::popcount(in_x) != n) continue;
            ++splits;
            as_large += pairs_won(values, in_x) >= observed ? 1 : 0;
        }
        const TestResult result =
            mann_whitney(Sample({values.begin(), values.begin() + n}),
                         Sample({values.begin() + n, values.end()}), {Alternative::greater});
        EXPECT_EQ(result.statistic, observed);
        EXPECT_NEAR(result.p, as_large / splits, 1e-12);
    }
}

TEST_F(Simulation, EqualMethodsRarelyDiffer) {
    for (const std::size_t seeds : {5, 12, 30}) {
        for (const double cap : {0.1, 1.0, 100.0}) {
            const auto sample = [&] {
                return Sample(draws(seeds, [&] { return std::min(duration(), cap); }));
            };
            EXPECT_LE(rate(1000, [&] { return mann_whitney(sample(), sample()).p <= 0.05; }),
                      allowed(1000))
                << seeds << " seeds, cap " << cap;
        }
    }
}

TEST_F(Simulation, A12IntervalCoversTheTruth) {
    // Of two exponentials with means 3 and 1, the first is the larger three times in four.
    const double missed = rate(2000, [&] {
        const Estimate estimate = a12(Sample(draws(30, [&] { return 3 * duration(); })),
                                      Sample(draws(30, [&] { return duration(); })), 0.05);
        return estimate.low > 0.75 || estimate.high < 0.75;
    });
    EXPECT_LE(missed, allowed(2000));
    EXPECT_GE(missed, 0.02);
}

TEST_F(Simulation, DetectableA12IsFoundFourTimesInFive) {
    const double target = detectable_a12(30, 30, 0.05);
    const double power = rate(1000, [&] {
        const Sample slow(draws(30, [&] { return target / (1 - target) * duration(); }));
        return mann_whitney(slow, Sample(draws(30, [&] { return duration(); }))).p <= 0.05;
    });
    EXPECT_NEAR(power, 0.8, 0.05);
    EXPECT_TRUE(std::isnan(detectable_a12(3, 3, 0.05)));
}

TEST_F(Simulation, SettingsThatOnlyRerollTheRunRarelyMatter) {
    Levels each{std::vector<std::uint32_t>(21), 21};
    std::iota(each.of.begin(), each.of.end(), 0);
    // Few trajectories among many settings are what misleads an uncorrected F test.
    for (const std::size_t trajectories : {2, 5, 21}) {
        const auto p = [&](double shift) {
            const auto runs = draws(trajectories * 20, [&] { return duration(); });
            Outcomes outcomes(21, 20);
            for (std::size_t i = 0; i < outcomes.values.size(); ++i) {
                outcomes.values[i] = runs[i % runs.size()] + (i < 100 ? shift : 0);
            }
            return main_effect(outcomes, each).p;
        };
        EXPECT_LE(rate(800, [&] { return p(0) <= 0.05; }), allowed(800)) << trajectories;
        EXPECT_GE(rate(50, [&] { return p(1.5) <= 0.05; }), 0.9) << trajectories;
    }
}

TEST(Effects, SplitAProductIntoItsTerms) {
    // y = 2a + ab for a and b of -1 and 1: variances 4 and 1.
    Outcomes outcomes(4, 2);
    outcomes.values = {-1, -1, -3, -3, 1, 1, 3, 3};
    const Levels a{{0, 0, 1, 1}, 2};
    const Levels b{{0, 1, 0, 1}, 2};
    EXPECT_NEAR(main_effect(outcomes, a).share, 0.8, 1e-12);
    EXPECT_TRUE(main_effect(outcomes, b).absent);
    EXPECT_NEAR(interaction(outcomes, a, b).share, 0.2, 1e-12);
}

TEST(Effects, TwoLevelsGiveThePairedT) {
    // Student's sleep data: R's t.test(paired = TRUE) gives 0.002833.
    Outcomes outcomes(2, 10);
    outcomes.values = {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0,
                       1.9, 0.8,  1.1,  0.1,  -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};
    EXPECT_NEAR(main_effect(outcomes, {{0, 1}, 2}).p, 0.002833, 1e-6);
}

TEST_F(Simulation, FirstOrderIndexOfASum) {
    const auto x = draws(2500, [&] { return unit(); });
    const auto idle = draws(2500, [&] { return unit(); });
    std::vector<double> y = x;
    for (double& value : y) value = 2 * value + unit();
    const Estimate index = first_order_index(y, bins_of(x), 0.05);
    EXPECT_LT(index.low, 0.8);
    EXPECT_GT(index.high, 0.8);
    EXPECT_LT(index.high - index.low, 0.05);
    EXPECT_EQ(first_order_index(y, bins_of(idle), 0.05).low, 0);
}

TEST_F(Simulation, IndexIntervalsAllowForTheSeeds) {
    // Each seed has a slope of its own, so more points alone would never narrow the index down.
    const auto x = draws(400, [&] { return unit(); });
    const auto z = draws(400, [&] { return unit(); });
    const double missed = rate(100, [&] {
        const auto slopes = draws(8, [&] { return 2 * unit(); });
        Outcomes outcomes(400, 8);
        for (std::size_t i = 0; i < 3200; ++i)
            outcomes.values[i] = slopes[i % 8] * x[i / 8] + z[i / 8];
        const Estimate index = over_seeds(outcomes, 0.05, [&](auto means) {
            return std::vector{first_order_index(means, bins_of(x), 0.05)};
        })[0];
        return index.low > 0.5 || index.high < 0.5;
    });
    EXPECT_LE(missed, allowed(100));
}

TEST(Survival, KaplanMeierOfTheLeukaemiaTrial) {
    // Freireich's 6-MP arm, as in Cox and Oakes.
    const Durations arm{Sample({6, 6, 6, 7, 10, 13, 16, 22, 23}),
                        Sample({6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35})};
    const auto steps = kaplan_meier(arm);
    ASSERT_EQ(steps.size(), 7U);
    EXPECT_NEAR(steps[0].surviving, 0.857, 5e-4);
    EXPECT_NEAR(steps[2].surviving, 0.753, 5e-4);
    EXPECT_NEAR(steps[6].surviving, 0.448, 5e-4);
    EXPECT_EQ(median_duration(arm), 23);
}

TEST(Successes, ClopperPearson) {
    // R's binom.test(7, 20), and the closed form for no failures.
    EXPECT_NEAR(success_rate({7, 13}, 0.05).low, 0.1539092, 1e-7);
    EXPECT_NEAR(success_rate({7, 13}, 0.05).high, 0.5921885, 1e-7);
    EXPECT_NEAR(success_rate({30, 0}, 0.05).low, std::pow(0.025, 1.0 / 30), 1e-12);
}

TEST(Friedman, IsExactOnFewBlocks) {
    // Friedman's (1937) table for three methods on four blocks: chi-squared 6 has p 0.069.
    const FriedmanResult result = friedman({{1, 2, 3}, {1, 2, 3}, {1, 3, 2}, {1, 3, 2}});
    EXPECT_DOUBLE_EQ(result.test.statistic, 6);
    EXPECT_NEAR(result.p, 0.069, 5e-4);
    EXPECT_NEAR(friedman({{1, 2, 3, 4}, {1, 2, 3, 4}}).p, 1.0 / 24, 1e-12);
    // Two methods make it a sign test, to which a tie adds nothing.
    EXPECT_DOUBLE_EQ(friedman({{1, 2}, {1, 2}, {3, 3}, {1, 2}}).p, 0.25);
}

TEST(Degenerate, ConstantSamplesHaveNoSpread) {
    const Sample tenths(std::vector(30, 0.1));
    EXPECT_EQ(tenths.mean(), 0.1);
    EXPECT_EQ(tenths.variance(), 0);
    EXPECT_EQ(mann_whitney(tenths, tenths).p, 1);
    EXPECT_TRUE(std::isnan(z_test(tenths, tenths, Alternative::less).p));
    EXPECT_TRUE(std::isnan(pearson(tenths.sorted(), tenths.sorted()).statistic));
    EXPECT_EQ(friedman({{1, 1}, {2, 2}}).test.p, 1);
    EXPECT_EQ(signed_rank(std::vector(5, 0.0)).p, 1);
    EXPECT_EQ(fisher_exact({5, 0}, {7, 0}).p, 1);
}

TEST(Degenerate, SeparatedSamplesKeepAnInterval) {
    for (const std::size_t size : {2, 30, 1000000}) {
        const Estimate estimate =
            a12(Sample(std::vector(size, 2.0)), Sample(std::vector(size, 1.0)), 0.05);
        EXPECT_EQ(estimate.high, 1);
        EXPECT_LT(estimate.low, 1);
        EXPECT_EQ(estimate.low > 0.5, size > 2);
    }
}

TEST(Degenerate, UndefinedTestsAreNoPartOfAFamily) {
    const auto adjusted = adjust({0.01, undefined, 0.04}, Adjustment::holm);
    EXPECT_EQ(adjusted[0], 0.02);
    EXPECT_TRUE(std::isnan(adjusted[1]));
    EXPECT_TRUE(std::isnan(mann_whitney(Sample(), Sample({1})).p));
}

}  // namespace
}  // namespace sbstlab::stats
