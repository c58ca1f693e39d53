#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "generation/closeness.hpp"
#include "generation/influence_fitness.hpp"

namespace sbstlab::generation {
namespace {

std::uint64_t miss_at(std::uint64_t level, double distance) {
    return level << SBST_LEVEL_SHIFT |
           std::bit_cast<std::uint64_t>(distance) >> SBST_DISTANCE_SHIFT;
}

double fitness_of(std::uint64_t miss, const ApproachOptions& options = {}) {
    std::array<double, 1> fitness{};
    approach_fitness(std::array{miss}, 4, options, fitness);
    return fitness[0];
}

TEST(Closeness, IsTheMatchedSharePlusTheNormalisedDistance) {
    for (const double distance : {0.25, 1.0, 17.0, 693.0, 5000.0, 1e9, 1e300}) {
        EXPECT_NEAR(fitness_of(miss_at(1, distance)), (3 + std::pow(1.001, -distance)) / 4, 1e-6);
        EXPECT_NEAR(fitness_of(miss_at(1, distance), {.distance_weight = DistanceWeight::whole}),
                    0.75 + std::pow(1.001, -distance), 2e-6);
        EXPECT_NEAR(fitness_of(miss_at(4, distance), {Normalise::ratio}), 0.25 / (1 + distance),
                    1e-6);
    }
    EXPECT_NEAR(fitness_of(miss_at(0, 99)), 1.25, 1e-6);
    EXPECT_GT(fitness_of(miss_at(1, 1e300)), fitness_of(miss_at(2, 1e-300)));
    EXPECT_NEAR(fitness_of(~std::uint64_t{0}), 0, 1e-30);
}

TEST(Closeness, ALongerDistanceIsNeverAsFit) {
    for (int power = 0; power < 990; ++power) {
        const double distance = std::ldexp(1, power);
        EXPECT_GT(fitness_of(miss_at(1, distance)), fitness_of(miss_at(1, distance * 1.001)))
            << distance;
    }
}

TEST(Closeness, VectorAndScalarCodeAgreeToTheBit) {
    Random random(1);
    std::vector<std::uint64_t> misses(101);
    for (auto& miss : misses) miss = miss_at(random.below(6), random.unit() * 3000);
    std::vector<double> fitness(misses.size());
    approach_fitness(misses, 4, {}, fitness);
    for (std::size_t i = 0; i < misses.size(); ++i) EXPECT_EQ(fitness[i], fitness_of(misses[i]));
}

/// Qian et al.'s Figure 1, after func1 gains an `if`.
std::vector<FunctionInfluence> figure_one(const InfluenceOptions& options) {
    Changes changes = Changes::none(4);
    changes.changes[0] = Change::modified;
    return function_influences({{1, 1, 1, 1}, {2, 5, 2, 3}, {2, 7, 3, 4}, {1, 3, 3, 3}}, Level::min,
                               {{1}, {1, 2, 3}, {}, {2}}, changes, options);
}

/// With func1 (2 keywords) and func2 (1) entered, and one keyword of each passed.
double figure_one_fitness(const InfluenceFitnessOptions& options, double matched_share = 0) {
    const Description description{
        .functions = {{.keywords = {"void", "if"}}, {.keywords = {"void"}}, {}, {}}};
    std::array fitness{matched_share};
    InfluenceFitness(description, figure_one(options.influence), options)
        .score(std::array<std::uint64_t, 2>{0b11, 0b101}, 0, fitness);
    return fitness[0];
}

TEST(Influence, TheWorkedExample) {
    using Options = InfluenceFitnessOptions;
    const auto influences = figure_one({});
    EXPECT_DOUBLE_EQ(influences[0].fc, 1.0 / 6);
    EXPECT_DOUBLE_EQ(influences[3].fc, 1.0 / 18);
    EXPECT_EQ(influences[0].frd, 3);
    EXPECT_DOUBLE_EQ(influences[0].fmr, 0.75);
    EXPECT_DOUBLE_EQ(figure_one({.fmr = InfluenceOptions::Fmr::sum})[0].fmr, 1);
    EXPECT_DOUBLE_EQ(figure_one({.fmr = InfluenceOptions::Fmr::squared})[0].fmr, 3.0 / 16);

    Options options{.ftr = Options::Ftr::function, .aggregate = Options::Aggregate::target};
    EXPECT_DOUBLE_EQ(figure_one_fitness(options), 0.4875);
    options.influence.fmr_sign = InfluenceOptions::Sign::complement;
    EXPECT_DOUBLE_EQ(figure_one_fitness(options), 0.3125);
}

TEST(Influence, AggregatesOverTheFunctionsEntered) {
    using Options = InfluenceFitnessOptions;
    constexpr double second = 0.3 / 6 + 0.35;
    EXPECT_DOUBLE_EQ(figure_one_fitness({.ftr = Options::Ftr::function}), 0.4875 + second);
    EXPECT_DOUBLE_EQ(figure_one_fitness({{}, Options::Ftr::function, Options::Aggregate::mean}),
                     (0.4875 + second) / 2);
    EXPECT_DOUBLE_EQ(figure_one_fitness({}, 0.5), 0.4875 + 0.3 / 6 + 0.35 / 2);
}

TEST(Reuse, TestsOfMoreCriticalSimilarFunctionsComeFirst) {
    const CallAnalysis calls{
        .previous_calls = {{9, 9, 1, 1}, {2, 4, 2, 2}, {5, 10, 2, 2}},
        .reached = {{true, false, false}, {true, true, false}, {true, false, true}}};
    Changes changes = Changes::none(3);
    changes.changes[0] = Change::modified;
    EXPECT_THAT(order_reusable(calls, changes, {}), testing::ElementsAre(2, 1));
    EXPECT_THAT(order_reusable(calls, changes, {.reusable = ReuseOptions::Reusable::all}),
                testing::ElementsAre(2, 1, 0));
}

}  // namespace
}  // namespace sbstlab::generation
