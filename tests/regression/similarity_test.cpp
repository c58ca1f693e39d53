#include <cmath>
#include <numeric>

#include "fixture.hpp"
#include "regression/clustering.hpp"
#include "regression/lsh_pool.hpp"
#include "regression/overlaps.hpp"
#include "regression/text_distance.hpp"

namespace sbstlab::suites::fixture {
namespace {

using testing::ElementsAre;

template <class Distance>
Order farthest_first(const Rows& rows, const Distance& distance) {
    return by_greatest(rows.size(), [&](TestIndex test, const Order& order) {
        double nearest = order.empty() ? rows[test].size() : HUGE_VAL;
        for (const TestIndex taken : order)
            nearest = std::min<double>(nearest, distance(test, taken));
        return nearest;
    });
}

TEST(Art, OrdersTheLecturesExample) {
    EXPECT_THAT(Lab(lecture).tests("art", {{"candidates", "0"}}), ElementsAre(0, 1, 3, 2));
    const Matrix matrix = matrix_of(lecture);
    EXPECT_EQ(Overlaps(matrix).distances(0, Order{1}, true)[0], 5.0 / 6);
}

TEST(Art, EqualsMeasuringEveryPair) {
    for_cases(90, [](Random& random) {
        const Rows rows = random_rows(random, 16);
        const Lab lab(rows);
        const auto by_jaccard = farthest_first(
            rows, [&](TestIndex a, TestIndex b) { return jaccard(rows[a], rows[b]); });
        EXPECT_EQ(lab.tests("art", {{"ties", "first"}, {"candidates", "0"}}), by_jaccard);
        // A sample of all tests but the first leaves nothing to chance.
        EXPECT_EQ(
            lab.tests("art", {{"ties", "first"}, {"candidates", std::to_string(rows.size() - 1)}}),
            by_jaccard);
        EXPECT_EQ(
            lab.tests("art", {{"ties", "first"}, {"candidates", "0"}, {"distance", "hamming"}}),
            farthest_first(rows, [&](TestIndex a, TestIndex b) {
                return rows[a].size() + rows[b].size() - 2 * shared_units(rows[a], rows[b]);
            }));
    });
}

std::uint32_t naive_distance(TextDistance kind, std::string a, std::string b) {
    if (kind == TextDistance::edit) {
        std::vector table(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
        for (std::size_t i = 0; i <= a.size(); ++i) {
            for (std::size_t j = 0; j <= b.size(); ++j) {
                table[i][j] = i == 0 || j == 0
                                  ? i + j
                                  : std::min({table[i - 1][j] + 1, table[i][j - 1] + 1,
                                              table[i - 1][j - 1] + (a[i - 1] != b[j - 1])});
            }
        }
        return table.back().back();
    }
    a.resize(std::max(a.size(), b.size()));
    b.resize(a.size());
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const int apart =
            std::abs(static_cast<std::uint8_t>(a[i]) - static_cast<std::uint8_t>(b[i]));
        sum += kind == TextDistance::hamming ? std::min(apart, 1) : apart;
    }
    return sum;
}

TEST(Texts, NearestEqualsTheLeastNaiveDistance) {
    for_cases(90, [](Random& random) {
        const auto kind = static_cast<TextDistance>(random.below(3));
        const std::size_t longest = random.chance(0.7) ? 9 : 300;
        std::vector<std::string> inputs(longest == 9 ? 140 : 5);
        for (std::string& input : inputs) {
            for (auto size = random.below(longest); size > 0; --size)
                input += "ab \xE9"[random.below(5)];
        }
        const Texts texts(inputs, kind);
        NearestText nearest(texts);
        Order list;
        while (list.size() < inputs.size()) {
            list.push_back(texts.text_of(list.size()));
            const TestIndex test = random.below(inputs.size());
            const std::size_t first = random.below(list.size() + 1);
            const std::uint32_t bound = random.chance(0.5) ? UINT32_MAX : random.below(longest);
            std::uint32_t expected = bound;
            for (std::size_t other = first; other < list.size(); ++other)
                expected = std::min(expected, naive_distance(kind, inputs[test], inputs[other]));
            ASSERT_EQ(nearest(texts.text_of(test), list, first, bound), expected);
        }
    });
}

TEST(Texts, NearestLooksOnOtherShelves) {
    Random random(1);
    std::vector<std::string> inputs(3000);
    for (std::string& input : inputs) {
        for (auto size = 5 + random.below(5); size > 0; --size) input += "abcd"[random.below(4)];
    }
    for (const auto kind : {TextDistance::hamming, TextDistance::manhattan, TextDistance::edit}) {
        const Texts texts(inputs, kind);
        NearestText nearest(texts);
        Order list;
        for (TestIndex test = 0; test < 80; list.push_back(texts.text_of(test++))) {
            std::uint32_t expected = UINT32_MAX;
            for (TestIndex other = 0; other < test; ++other)
                expected = std::min(expected, naive_distance(kind, inputs[test], inputs[other]));
            ASSERT_EQ(nearest(texts.text_of(test), list, 0, UINT32_MAX), expected);
        }
    }
}

TEST(Art, ComparesInputsAsText) {
    const Lab lab(Keys{{"inputs.txt", "abcdefg\nbcdefg\nabcdzzz\n"}});
    EXPECT_THAT(lab.tests("art", {{"ties", "first"}, {"distance", "edit"}}), ElementsAre(0, 2, 1));
    EXPECT_THAT(lab.tests("art", {{"ties", "first"}, {"distance", "hamming"}}),
                ElementsAre(0, 1, 2));
}

/// Merges the nearest two groups of tests until `count` are left; none if a tie decides.
std::optional<std::set<Order>> naive_clusters(const Rows& rows, Linkage linkage,
                                              std::size_t count) {
    std::map<std::vector<UnitId>, Order> equal;
    for (TestIndex test = 0; test < rows.size(); ++test) equal[rows[test]].push_back(test);
    std::vector<Order> groups;
    groups.reserve(equal.size());
    for (const auto& [row, tests] : equal) groups.push_back(tests);
    while (groups.size() > count) {
        std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
        for (std::size_t i = 0; i < groups.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                std::vector<double> all;
                for (const TestIndex a : groups[i]) {
                    for (const TestIndex b : groups[j]) all.push_back(jaccard(rows[a], rows[b]));
                }
                const double mean = std::accumulate(all.begin(), all.end(), 0.0) / all.size();
                const std::array linked{mean, std::ranges::max(all), std::ranges::min(all)};
                pairs.emplace_back(linked[static_cast<int>(linkage)], j, i);
            }
        }
        std::ranges::sort(pairs);
        const auto [least, kept, absorbed] = pairs[0];
        if (pairs.size() > 1 && std::get<0>(pairs[1]) < least + 1e-6) return std::nullopt;
        groups[kept].insert(groups[kept].end(), groups[absorbed].begin(), groups[absorbed].end());
        std::ranges::sort(groups[kept]);
        groups.erase(groups.begin() + static_cast<std::ptrdiff_t>(absorbed));
    }
    return std::set(groups.begin(), groups.end());
}

std::set<Order> groups_of(const Matrix& matrix, const Clusters& clusters) {
    std::vector<Order> groups(std::ranges::max(clusters) + 1);
    for (TestIndex test = 0; test < matrix.tests(); ++test)
        groups[clusters[matrix.row_of(test)]].push_back(test);
    return {groups.begin(), groups.end()};
}

TEST(Clustering, LinkageEqualsMergingTheNearestPair) {
    int compared = 0;
    for_cases(150, [&](Random& random) {
        const Rows rows = random_rows(random, 12);
        const Matrix matrix = matrix_of(rows);
        const auto linkage = static_cast<Linkage>(random.below(3));
        const std::size_t count = 1 + random.below(5);
        const auto expected = naive_clusters(rows, linkage, count);
        if (!expected) return;
        ++compared;
        EXPECT_EQ(
            groups_of(matrix, Dendrogram(matrix, ClusterDistance::jaccard, linkage, {}).cut(count)),
            *expected);
    });
    EXPECT_GT(compared, 75);
}

TEST(Clustering, KMeansLeavesEachTestNearestToItsOwnMean) {
    for_cases(60, [](Random& random) {
        const Rows rows = random_rows(random, 40, 30);
        const Matrix matrix = matrix_of(rows);
        const auto groups = groups_of(
            matrix, k_means(matrix, ClusterDistance::euclidean, 1 + random.below(12), random, {}));
        const auto to_mean = [&](TestIndex test, const Order& group) {
            std::vector<double> apart(30);
            for (const TestIndex member : group) {
                for (const UnitId unit : rows[member]) apart[unit] += 1.0 / group.size();
            }
            for (const UnitId unit : rows[test]) apart[unit] -= 1;
            return std::inner_product(apart.begin(), apart.end(), apart.begin(), 0.0);
        };
        for (const Order& own : groups) {
            for (const TestIndex test : own) {
                for (const Order& other : groups)
                    EXPECT_LE(to_mean(test, own), to_mean(test, other) + 1e-9);
            }
        }
    });
}

TEST(Cluster, ClustersTakeTurns) {
    // The ordered clusters are [0, 1, 2], [3] and [4, 5].
    const Lab lab({{1, 2, 3, 4},
                   {1, 2, 5},
                   {1, 2},
                   {11, 12, 13, 14, 15, 16},
                   {21, 22, 23, 24, 25},
                   {21, 22, 23, 24}});
    EXPECT_THAT(lab.tests("cluster", {{"variant", "B"}, {"k", "3"}, {"distance", "jaccard"}}),
                ElementsAre(3, 4, 0, 5, 1, 2));
    // Weighted by 1/c, tests 0, 4 and 5 are worth 2 2/3, 3 and 2, and test 1 is worth 1 2/3.
    EXPECT_THAT(lab.tests("cluster", {{"variant", "C"}, {"k", "3"}, {"distance", "jaccard"}}),
                ElementsAre(3, 4, 0, 5, 1, 2));
    // Carried over, the first batch has covered all of test 5 and not all of test 1.
    EXPECT_THAT(
        lab.tests(
            "cluster",
            {{"variant", "B"}, {"k", "3"}, {"distance", "jaccard"}, {"batch_state", "carried"}}),
        ElementsAre(3, 4, 0, 1, 5, 2));
    std::set<Order> orders;
    for (int seed = 1; seed <= 150; ++seed) {
        const Order order =
            lab.tests("cluster", {{"variant", "A"}, {"k", "3"}, {"distance", "jaccard"}}, seed);
        EXPECT_THAT(Order(order.begin(), order.begin() + 3),
                    testing::UnorderedElementsAre(0, 3, 4));
        EXPECT_EQ(order.back(), 2);
        orders.insert(order);
    }
    EXPECT_EQ(orders.size(), 12);
}

TEST(Cluster, VariantCPrefersRareUnits) {
    const Lab lab({{1, 2, 3}, {1, 2, 3}, {1, 2, 3}, {4, 5}});
    EXPECT_NE(lab.tests("cluster", {{"variant", "B"}})[0], 3);
    EXPECT_EQ(lab.tests("cluster", {{"variant", "C"}})[0], 3);
}

TEST(Cluster, VariantsShareTheirBatchesAndLargeKMeansOnePerRow) {
    for_cases(20, [](Random& random) {
        const Rows rows = random_rows(random);
        const Lab lab(rows);
        const std::size_t distinct = std::set(rows.begin(), rows.end()).size();
        Order a = lab.tests("cluster", {{"variant", "A"}, {"algorithm", "k-means"}, {"k", "2"}});
        Order b = lab.tests("cluster", {{"variant", "B"}, {"algorithm", "k-means"}, {"k", "2"}});
        if (distinct > 1) {
            EXPECT_EQ(std::minmax(a[0], a[1]), std::minmax(b[0], b[1]));
        }
        for (const char* algorithm : {"average", "k-means"}) {
            std::set<std::vector<UnitId>> first_batch;
            const Order order = lab.tests("cluster", {{"k", "1000"}, {"algorithm", algorithm}});
            for (std::size_t i = 0; i < distinct; ++i) first_batch.insert(rows[order[i]]);
            EXPECT_EQ(first_batch.size(), distinct);
        }
    });
}

using Signature = std::vector<std::uint32_t>;

bool share_a_band(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b,
                  std::size_t rows) {
    for (std::size_t at = 0; at < a.size(); at += rows) {
        if (std::ranges::equal(a.subspan(at, rows), b.subspan(at, rows))) return true;
    }
    return false;
}

/// Follows an order of `fast` step by step, and checks that the paper's rules allow each.
void expect_fast_order(const Rows& rows, const Order& order, const std::string& variant,
                       std::size_t bands, std::size_t band_rows) {
    const Matrix matrix = matrix_of(rows);
    const Signatures signatures(matrix, bands * band_rows, 0, false);
    const auto of = [&](TestIndex test) { return signatures[matrix.row_of(test)]; };
    Signature chosen(of(order[0]).begin(), of(order[0]).end());
    for (auto next = order.begin() + 1; next != order.end();) {
        Order candidates;
        const auto unlike = [&](TestIndex test) {
            return !share_a_band(chosen, of(test), band_rows);
        };
        if (std::none_of(next, order.end(), unlike)) std::ranges::fill(chosen, Signatures::none);
        std::copy_if(next, order.end(), std::back_inserter(candidates), unlike);
        if (candidates.empty()) candidates.assign(next, order.end());
        std::ranges::sort(candidates);
        const double count = candidates.size();
        const std::map<std::string, double> sizes{{"pw", 1},
                                                  {"one", 1},
                                                  {"log", std::log2(count) + 1},
                                                  {"sqrt", std::sqrt(count) + 1},
                                                  {"all", count}};
        if (variant == "pw") {
            ASSERT_EQ(*next, std::ranges::min(candidates, {}, [&](TestIndex test) {
                return std::inner_product(chosen.begin(), chosen.end(), of(test).begin(), 0,
                                          std::plus(), std::equal_to());
            }));
        }
        for (int i = static_cast<int>(std::min(count, sizes.at(variant))); i > 0; --i, ++next) {
            ASSERT_TRUE(std::ranges::binary_search(candidates, *next));
            std::ranges::transform(chosen, of(*next), chosen.begin(), std::ranges::min);
        }
    }
}

TEST(Fast, EveryStepFollowsThePapersRules) {
    for_cases(100, [](Random& random) {
        const Rows rows = random_rows(random, random.chance(0.2) ? 200 : 30, 60);
        const std::string variant = std::array{"pw", "one", "log", "sqrt", "all"}[random.below(5)];
        const std::size_t bands = 1 + random.below(5);
        const std::size_t band_rows = 1 + random.below(2);
        const Order order = Lab(rows).tests("fast", {{"variant", variant},
                                                     {"ties", "first"},
                                                     {"bands", std::to_string(bands)},
                                                     {"rows", std::to_string(band_rows)}});
        expect_fast_order(rows, order, variant, bands, band_rows);
    });
}

TEST(Fast, ListsTheCandidatesOfAPoolOfSeveralChunks) {
    Random random(1);
    Rows rows(9000);
    for (auto& row : rows) row = {random.below(3), random.below(500)};
    const Matrix matrix = matrix_of(rows);
    const Signatures signatures(matrix, 3, 0, false);
    LshPool pool(matrix, signatures, 3, first_tests(rows.size()));
    for (TestIndex removed = 0; removed < 4200; ++removed) pool.remove(removed);
    for (const std::uint32_t row : {0, 1, 2, 3, 0, 1}) {
        pool.compare_with(signatures[row]);
        Order expected, counted, walked;
        for (TestIndex test = 4200; test < rows.size(); ++test) {
            if (!share_a_band(signatures[row], signatures[matrix.row_of(test)], 1))
                expected.push_back(test);
        }
        for (std::size_t n = 0, all = pool.count_candidates(); n < all; ++n)
            counted.push_back(pool.test(pool.nth_candidate(n)));
        for (auto at = pool.next_candidate(0); at; at = pool.next_candidate(*at + 1))
            walked.push_back(pool.test(*at));
        EXPECT_EQ(counted, expected);
        EXPECT_EQ(walked, expected);
    }
}

TEST(Fast, RemembersFewCandidatesOfALargePool) {
    Rows rows(9000, {1});
    for (const TestIndex rare : {10, 5000, 8999}) rows[rare] = {2};
    const Matrix matrix = matrix_of(rows);
    const Signatures signatures(matrix, 2, 0, false);
    LshPool pool(matrix, signatures, 2, first_tests(rows.size()));
    for (std::size_t left = 3; const std::size_t first : {10, 5000, 8999}) {
        pool.compare_with(signatures[1]);
        EXPECT_EQ(pool.next_candidate(0), 0);
        pool.compare_with(signatures[0]);
        EXPECT_EQ(pool.next_candidate(0), first);
        ASSERT_EQ(pool.count_candidates(), left--);
        EXPECT_EQ(pool.nth_candidate(0), first);
        pool.remove(first);
    }
    EXPECT_EQ(pool.count_candidates(), 0);
}

TEST(Fast, SignaturesEstimateJaccardSimilarity) {
    const Matrix matrix = matrix_of({{1, 2, 3, 4, 5, 6}, {4, 5, 6, 7, 8, 9}});
    const Signatures signatures(matrix, 2000, 7, false);
    EXPECT_NEAR(std::inner_product(signatures[0].begin(), signatures[0].end(),
                                   signatures[1].begin(), 0.0, std::plus(), std::equal_to()) /
                    2000,
                1.0 / 3, 0.04);
}

}  // namespace
}  // namespace sbstlab::suites::fixture
