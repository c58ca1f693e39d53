#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "search/evolution.hpp"
#include "search/packed_genome.hpp"

namespace sbstlab {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

std::vector<double> shares(const std::vector<std::uint32_t>& chosen, std::size_t count) {
    std::vector<double> result(count);
    for (const auto index : chosen) result.at(index) += 1.0 / static_cast<double>(chosen.size());
    return result;
}

std::vector<double> roulette_shares(const std::vector<double>& fitness) {
    Random random(1);
    Roulette roulette;
    roulette.set_fitness(fitness);
    std::vector<std::uint32_t> chosen(100001);
    roulette.draw(chosen, random);
    return shares(chosen, fitness.size());
}

TEST(Selection, RouletteIsProportional) {
    const auto drawn = roulette_shares({0, 1, 0, 3, 4, 2, 0});
    EXPECT_THAT(drawn, Pointwise(DoubleNear(0.006), {0.0, 0.1, 0.0, 0.3, 0.4, 0.2, 0.0}));
    EXPECT_EQ(drawn[0] + drawn[2] + drawn[6], 0);
    EXPECT_THAT(roulette_shares({0, 0, 0}), testing::Each(DoubleNear(1.0 / 3, 0.006)));
}

TEST(Selection, TournamentOfTwoFollowsRank) {
    Random random(2);
    std::vector<std::uint32_t> chosen(100000);
    draw_by_tournament(std::vector{5.0, 1.0, 900.0}, 2, chosen, random);
    EXPECT_THAT(shares(chosen, 3), Pointwise(DoubleNear(0.006), {3 / 9.0, 1 / 9.0, 5 / 9.0}));
}

TEST(Selection, TiesAmongTheFittestGoToTheLaterIndex) {
    const std::vector fitness{2.0, 7.0, 0.0, 7.0, 3.0};
    std::vector<std::uint32_t> one(1);
    std::vector<std::uint32_t> three(3);
    find_fittest(fitness, one);
    find_fittest(fitness, three);
    EXPECT_THAT(one, ElementsAre(3));
    EXPECT_THAT(three, ElementsAre(3, 1, 4));
}

TEST(Selection, TrialsPassAtTheirRate) {
    Random random(3);
    std::vector<std::uint32_t> storage;
    EXPECT_THAT(pass_trials(3, 1, storage, random), ElementsAre(0, 1, 2));
    EXPECT_TRUE(pass_trials(1001, 0, storage, random).empty());
    EXPECT_NEAR(pass_trials(100000, 0.15, storage, random).size(), 15000, 400);
}

TEST(PackedGenome, AdvanceVisitsEveryGenomeOnce) {
    GenomeLayout layout;
    const PackedGene first = layout.add_gene(2);
    layout.add_passive_word();
    const PackedGene second = layout.add_gene(4);
    std::vector<Word> genome(layout.width());
    std::multiset<Word> seen;
    do {
        seen.insert(first.get(genome.data()) * 5 + second.get(genome.data()));
    } while (layout.advance(genome.data()));
    std::vector<Word> expected(15);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_THAT(seen, testing::ElementsAreArray(expected));
    EXPECT_EQ(layout.genome_count(), 15);
}

/// The children that all-zero and all-one parents can have, over two 2-bit genes.
std::set<Word> reachable_children(const VariationOptions& options) {
    GenomeLayout layout;
    layout.add_gene(3);
    layout.add_gene(3);
    const PackedVariation variation(layout, options, 0);
    Random random(4);
    std::set<Word> children;
    for (int trial = 0; trial < 500; ++trial) {
        Word first = 0;
        Word second = 0b1111;
        variation.cross(&first, &second, random);
        EXPECT_EQ(first ^ second, 0b1111U);
        children.insert(first);
    }
    return children;
}

TEST(PackedGenome, CrossoversReachExactlyTheirChildren) {
    using Crossover = VariationOptions::Crossover;
    constexpr auto value = VariationOptions::Encoding::value;
    EXPECT_THAT(reachable_children({.crossover = Crossover::single_point}),
                ElementsAre(0b0001, 0b0011, 0b0111));
    EXPECT_THAT(reachable_children({}), ElementsAre(0, 0b0010, 0b0100, 0b0110));
    EXPECT_EQ(reachable_children({.crossover = Crossover::uniform}).size(), 16U);
    EXPECT_THAT(reachable_children({value, Crossover::single_point}), ElementsAre(0b0011));
    EXPECT_THAT(reachable_children({value, Crossover::uniform}),
                ElementsAre(0, 0b0011, 0b1100, 0b1111));
}

TEST(PackedGenome, MutationRateAppliesToItsUnit) {
    using Per = VariationOptions::MutationPer;
    GenomeLayout layout;
    for (int gene = 0; gene < 10; ++gene) layout.add_gene(1023);
    for (const auto& [per, flips] :
         {std::pair(Per::individual, 0.2), std::pair(Per::gene, 2.0), std::pair(Per::bit, 20.0)}) {
        const PackedVariation variation(layout, {.mutation_per = per}, 0.2);
        Random random(5);
        double flipped = 0;
        for (int trial = 0; trial < 5000; ++trial) {
            std::array<Word, 2> genome{};
            variation.mutate(genome.data(), random);
            flipped += std::popcount(genome[0]) + std::popcount(genome[1]);
        }
        EXPECT_NEAR(flipped / 5000 * variation.individual_rate(), flips, flips * 0.03);
    }
}

struct OneMax {
    using Gene = Word;
    const GenomeLayout& layout;
    PackedVariation variation{layout, {}, 0.5};
    std::vector<double> best;

    std::size_t width() const { return layout.width(); }
    void initialise(std::span<Word> all, Random& random) const { layout.randomise(all, random); }
    void cross(Word* a, Word* b, Random& random) const { variation.cross(a, b, random); }
    void mutate(Word* genome, Random& random) const { variation.mutate(genome, random); }
    bool evaluate(std::span<const Word> all, std::span<double> fitness) {
        for (std::size_t i = 0; i < fitness.size(); ++i) {
            fitness[i] = std::popcount(all[2 * i]) + std::popcount(all[2 * i + 1]);
        }
        best.push_back(std::ranges::max(fitness));
        return best.size() < 300;
    }
};

TEST(Evolution, SolvesOneMaxAndNeverLosesItsElite) {
    GenomeLayout layout;
    layout.add_gene(~Word{0});
    layout.add_gene(0xffff);
    OneMax problem{layout};
    Random random(6);
    Evolution(problem, {.population = 51, .selection = EvolutionOptions::Selection::tournament})
        .run(random);
    EXPECT_TRUE(std::ranges::is_sorted(problem.best));
    EXPECT_EQ(problem.best.back(), 80);
}

}  // namespace
}  // namespace sbstlab
