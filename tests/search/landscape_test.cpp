#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "search/bacteria.hpp"
#include "search/fitness_model.hpp"
#include "search/hamming_index.hpp"
#include "search/iag_abc.hpp"
#include "search/iaga.hpp"
#include "search/portable_math.hpp"

namespace sbstlab {
namespace {

using Coordinates = std::vector<double>;

double squared_length(const Coordinates& x) {
    return std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
}

double distance_between(Coordinates a, const Coordinates& b) {
    std::ranges::transform(a, b, a.begin(), std::minus());
    return std::sqrt(squared_length(a));
}

std::size_t differing(const Coordinates& a, const Coordinates& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0, std::plus(), std::not_equal_to());
}

/// Keeps the points of each generation.
struct Recorder : Landscape {
    std::vector<std::vector<Coordinates>> seen{1};
    std::size_t generations;
    std::function<double(const Coordinates&)> cost;

    Recorder(std::size_t dimensions, std::size_t generations,
             std::function<double(const Coordinates&)> cost = squared_length)
        : Landscape(std::vector<Interval>(dimensions, {-100, 100}), 0),
          generations(generations),
          cost(std::move(cost)) {}

    bool evaluate(std::span<const double> points, std::span<double> costs) override {
        for (std::size_t i = 0; i < costs.size(); ++i) {
            const auto x = points.subspan(i * dimensions(), dimensions());
            for (const double coordinate : x) EXPECT_LE(std::abs(coordinate), 100);
            costs[i] = cost(seen.back().emplace_back(x.begin(), x.end()));
        }
        return true;
    }
    bool next_generation() override {
        if (seen.size() > generations) return false;
        seen.emplace_back();
        return true;
    }
};

double flat(const Coordinates&) { return 1; }

TEST(PortableMath, AgreesWithLibm) {
    Random random(1);
    const auto expect_close = [](double own, long double wanted) {
        EXPECT_NEAR(own, wanted, 2e-15 * std::abs(wanted));
    };
    for (int trial = 0; trial < 3000; ++trial) {
        const double unit = random.unit();
        const double x = std::ldexp(2 * unit - 1, 9 - static_cast<int>(random.below(40)));
        const long double sine = std::sin(std::numbers::pi_v<long double> * std::remainder(x, 1));
        expect_close(portable::sin_pi_squared(x), sine * sine);
        expect_close(portable::exp(x), std::exp(x));
        expect_close(portable::expm1(x), std::expm1(x));
        expect_close(portable::log(std::abs(x)), std::log(std::abs(x)));
        expect_close(portable::asin(unit), std::asin(unit));
    }
    EXPECT_EQ(portable::exp(-1e9), 0);
}

TEST(Selection, NthHighestIsThatOfSorting) {
    Random random(2);
    for (int trial = 0; trial < 500; ++trial) {
        std::vector<double> numbers(1 + random.below(60));
        for (double& number : numbers) number = static_cast<double>(random.below(1 + trial % 40));
        std::vector sorted = numbers;
        std::ranges::sort(sorted, std::greater());
        const std::size_t rank = random.below(numbers.size());
        EXPECT_EQ(nth_highest(numbers, rank), sorted[rank]);
    }
}

TEST(Landscape, TransformsTurnLowCostsIntoHighFitness) {
    using testing::ElementsAre;
    std::vector<double> fitness;
    const std::array costs{3.0, 0.0, -2.0, 3.0};
    fitness_from_costs(costs, Transform::reciprocal, fitness);
    EXPECT_THAT(fitness, ElementsAre(0.25, 1, 3, 0.25));
    fitness_from_costs(costs, Transform::window, fitness);
    EXPECT_THAT(fitness, ElementsAre(0, 3, 5, 0));
    fitness_from_costs(costs, Transform::rank, fitness);
    EXPECT_THAT(fitness, ElementsAre(1, 3, 4, 1));
}

TEST(RealGa, CrossoverKeepsTheSumOfEachPair) {
    using enum RealEvolutionOptions::Crossover;
    for (const auto crossover : {arithmetic, single_point, uniform}) {
        Recorder landscape(71, 1, flat);
        Random random(3);
        const RealEvolutionOptions options{{.population = 400, .elitism = 0}, {}, crossover};
        RealEvolution evolution(landscape, options, random);
        evolution.start();
        evolution.measure_fitness();
        evolution.select();
        evolution.cross(1.0);
        evolution.evaluate();
        std::size_t changed = 0;
        for (std::size_t i = 0; i < 400; ++i) {
            const Coordinates& child = landscape.seen[1][i];
            const Coordinates& own = landscape.seen[0][evolution.parents()[i]];
            const Coordinates& other = landscape.seen[0][evolution.parents()[i ^ 1]];
            changed += differing(child, own);
            for (std::size_t j = 0; j < child.size(); ++j) {
                EXPECT_NEAR(child[j] + landscape.seen[1][i ^ 1][j], own[j] + other[j], 1e-12);
                EXPECT_EQ(child[j] == own[j] || child[j] == other[j],
                          crossover != arithmetic || own == other);
            }
        }
        EXPECT_NEAR(changed / (400.0 * 71), crossover == arithmetic ? 1 : 0.5, 0.06);
    }
}

TEST(RealGa, MutationRateAppliesToItsUnit) {
    using enum RealEvolutionOptions::MutationPer;
    for (const auto& [per, rate, genes] : {std::tuple(individual, 0.3, 0.3),
                                           {gene, 0.3, 3.0},
                                           {gene, 1.0, 10.0},
                                           {gene, 0.0, 0.0}}) {
        Recorder landscape(10, 1, flat);
        Random random(4);
        const RealEvolutionOptions options{{.population = 3000, .elitism = 0}, {}, {}, per};
        RealEvolution evolution(landscape, options, random);
        evolution.start();
        evolution.measure_fitness();
        evolution.select();
        evolution.mutate(rate);
        evolution.evaluate();
        double changed = 0;
        for (std::size_t i = 0; i < 3000; ++i) {
            changed += differing(landscape.seen[1][i], landscape.seen[0][evolution.parents()[i]]);
        }
        EXPECT_NEAR(changed / 3000, genes, 0.08 * genes);
    }
}

TEST(RealGa, TheBestOfBothGenerationsSurvive) {
    // Rounding makes many ties.
    Recorder landscape(2, 99, [](const auto& x) { return std::round(squared_length(x) / 500); });
    Random random(5);
    const RealEvolutionOptions options{{.population = 21, .elitism = 0}};
    RealEvolution evolution(landscape, options, random);
    evolution.start();
    for (int generation = 0; generation < 30; ++generation) {
        std::vector both = evolution.population().costs;
        evolution.measure_fitness();
        evolution.select();
        evolution.mutate(0.8);
        evolution.evaluate();
        std::ranges::copy(evolution.population().costs, std::back_inserter(both));
        std::ranges::sort(both);
        evolution.keep_best();
        auto [points, costs] = evolution.population();
        for (std::size_t i = 0; i < 21; ++i) {
            EXPECT_EQ(costs[i], landscape.cost({points[2 * i], points[2 * i + 1]}));
        }
        std::ranges::sort(costs);
        EXPECT_EQ(costs, std::vector(both.begin(), both.begin() + 21));
    }
}

TEST(Iaga, FitIndividualsAreVariedLess) {
    EXPECT_DOUBLE_EQ(rate_by_fitness(0.1, 0.4, 0.8, 0.8, 0.6), 0.8);
    EXPECT_DOUBLE_EQ(rate_by_fitness(0.6, 0.4, 0.8, 0.8, 0.6), 0.7);
    EXPECT_DOUBLE_EQ(rate_by_fitness(0.8, 0.4, 0.8, 0.8, 0.6), 0.6);
    EXPECT_DOUBLE_EQ(rate_by_fitness(0.4, 0.4, 0.4, 0.8, 0.6), 0.8);
}

TEST(Iaga, AWorseChildStaysWithBoltzmannsChance) {
    for (const auto& [temperature, share] : {std::pair(0.0, 0.0), {2.0, std::exp(-0.5)}}) {
        double cost = 0;
        Recorder landscape(1, 2, [&](const auto&) { return cost; });
        Random random(6);
        const RealEvolutionOptions options{{.population = 3000}};
        RealEvolution evolution(landscape, options, random);
        evolution.start();
        evolution.measure_fitness();
        evolution.select();
        cost = 1;
        evolution.evaluate();
        evolution.anneal(temperature);
        EXPECT_NEAR(mean_of(evolution.population().costs), share, 0.03);
    }
}

TEST(IagAbc, RatesFollowDiversity) {
    const auto expect = [](double ratio, IagAbcOptions::Rates reading, GenerationRates wanted) {
        const GenerationRates rates = rates_by_diversity(ratio, {.rates = reading});
        EXPECT_NEAR(rates.crossover, wanted.crossover, 1e-6);
        EXPECT_NEAR(rates.mutation, wanted.mutation, 1e-6);
        EXPECT_EQ(rates.mutates_first, wanted.mutates_first);
    };
    using enum IagAbcOptions::Rates;
    expect(0.25, piecewise, {0.128689, 0.041957, false});
    expect(0.5, piecewise, {0.4, 1.0 / 600, true});
    expect(0.5, swapped, {0.4, 1.0 / 60, true});
    expect(1, linear, {0.6, 0.05, true});
}

TEST(IagAbc, BeesStartFromTheLastPopulationAndSearchAboutTheBest) {
    // The first individual is the best for good, so no move is kept.
    int calls = 0;
    Recorder landscape(3, 5, [&](const auto&) {
        ++calls;
        return calls % 40 == 1 && calls < 200 ? 0 : 1;
    });
    IagAbcOptions options{.genetic_generations = 4,
                          .move = {BeeMove::Kind::about_best, BeeMove::Step::coordinate}};
    options.genetic.evolution.population = 40;
    Random random(7);
    minimise_by_iag_abc(landscape, options, random);
    const auto& sources = landscape.seen[4];
    ASSERT_EQ(sources.size(), 40U);
    ASSERT_EQ(landscape.seen[5].size(), 80U);
    int beyond_best = 0;
    for (std::size_t i = 0; i < 40; ++i) {
        const Coordinates& tried = landscape.seen[5][i];
        EXPECT_LE(differing(tried, sources[i]), 1U);
        for (std::size_t j = 0; j < 3; ++j) {
            const double before = sources[i][j] - sources[0][j];
            if (tried[j] == sources[i][j] || before == 0) continue;
            EXPECT_LE(std::abs(tried[j] - sources[0][j]), std::abs(before));
            beyond_best += (tried[j] - sources[0][j]) * before < 0 ? 1 : 0;
        }
    }
    EXPECT_GT(beyond_best, 5);
}

TEST(Abc, BeesMoveByADifferenceAndAScoutReplacesASpentSource) {
    Recorder landscape(4, 6, flat);
    Random random(8);
    minimise_by_abc(landscape, {2, {.limit = 9}}, random);
    const auto& sources = landscape.seen[0];
    std::array<int, 2> failures{};
    for (std::size_t cycle = 1; std::ranges::max(failures) < 9; ++cycle) {
        for (const Coordinates& tried : std::span(landscape.seen.at(cycle)).first(4)) {
            const std::size_t own = differing(tried, sources[0]) == 1 ? 0 : 1;
            ++failures.at(own);
            ASSERT_EQ(differing(tried, sources[own]), 1U);
            for (std::size_t j = 0; j < 4; ++j) {
                EXPECT_LE(std::abs(tried[j] - sources[own][j]),
                          std::abs(sources[0][j] - sources[1][j]));
            }
        }
        EXPECT_EQ(landscape.seen[cycle].size(), std::ranges::max(failures) < 9 ? 4U : 5U);
    }
}

TEST(Bacteria, StartOnKentOrbitsAndTumbleInShrinkingSteps) {
    Recorder landscape(3, 3, flat);
    Random random(9);
    minimise_by_bacteria(landscape,
                         {.population = 6,
                          .chemotaxis = 3,
                          .reproductions = 1,
                          .first_step = 1e-4,
                          .last_step = 1e-6},
                         random);
    for (std::size_t i = 1; i < 6; ++i) {
        const double z = (landscape.seen[0][i - 1][2] + 100) / 200;
        EXPECT_NEAR((landscape.seen[0][i][2] + 100) / 200, z <= 0.4 ? z / 0.4 : (1 - z) / 0.6,
                    1e-9);
        for (std::size_t step = 1; step <= 3; ++step) {
            EXPECT_NEAR(distance_between(landscape.seen[step][i], landscape.seen[step - 1][i]),
                        0.2 / std::pow(10, step), 1e-9);
        }
    }
}

TEST(Bacteria, SwimWhileTheyGainAndTheFitterHalfSplits) {
    Recorder landscape(1, 2, [](const auto& x) { return x[0]; });
    Random random(10);
    minimise_by_bacteria(landscape,
                         {.population = 20, .chemotaxis = 1, .first_step = 1e-6, .last_step = 1e-6},
                         random);
    std::size_t gaining = 0;
    for (std::size_t i = 0; i < 20; ++i) gaining += landscape.seen[1][i] < landscape.seen[0][i];
    EXPECT_EQ(landscape.seen[1].size(), 20 + 4 * gaining);
    std::vector before = landscape.seen[0];
    std::vector after(landscape.seen[2].begin(), landscape.seen[2].begin() + 20);
    std::ranges::sort(before);
    std::ranges::sort(after);
    for (std::size_t i = 0; i < 20; ++i) EXPECT_NEAR(after[i][0], before[i / 2][0], 0.002);
}

TEST(FitnessModel, LearnsACurvedFunctionThatItWasNotShown) {
    GenomeLayout layout;
    std::vector<PackedGene> genes(6);
    for (PackedGene& gene : genes) gene = layout.add_gene(1023);
    Random random(11);
    std::vector<Word> genomes(301);
    layout.randomise(genomes, random);
    std::vector<double> fitness;
    for (const Word& genome : genomes) {
        const auto x = [&](int gene) { return static_cast<double>(genes[gene].get(&genome)); };
        fitness.push_back(2000 - std::abs(x(1) - x(5)));
    }
    const auto error_after = [&](std::int64_t epochs) {
        FitnessModel model(layout, 200, 10);
        model.add(std::span(genomes).first(200), std::span(fitness).first(200));
        EXPECT_TRUE(model.train(epochs, random));
        std::vector<double> estimates(101);
        model.predict(std::span(genomes).last(101), estimates);
        return distance_between(estimates, {fitness.begin() + 200, fitness.end()}) / std::sqrt(101);
    };
    // The deviation of the fitness, which no linear model lowers, is 1024 / sqrt(18) = 241.
    EXPECT_GT(error_after(0), 200);
    EXPECT_LT(error_after(100), 80);
}

TEST(HammingIndex, AgreesWithComparingAll) {
    Random random(12);
    for (const int radius : {0, 1, 3}) {
        HammingIndex index(2, radius);
        std::vector<std::array<Word, 2>> added;
        for (int trial = 0; trial < 600; ++trial) {
            const std::array genome{random.next() & 0xf0000000000000ff, random.next() & 0x3f0};
            EXPECT_EQ(index.has_near(genome.data()), std::ranges::any_of(added, [&](auto& other) {
                          return std::popcount(genome[0] ^ other[0]) +
                                     std::popcount(genome[1] ^ other[1]) <=
                                 radius;
                      }));
            index.add(added.emplace_back(genome).data());
            EXPECT_TRUE(index.has_near(added[random.below(added.size())].data()));
        }
    }
}

}  // namespace
}  // namespace sbstlab
