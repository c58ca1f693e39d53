#include "regression/propagation.hpp"

#include <numeric>

#include "core/table.hpp"
#include "fixture.hpp"

namespace sbstlab::suites::fixture {
namespace {

using testing::DoubleEq;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;
using Table = std::vector<std::vector<double>>;

enum PaperClass : std::uint32_t { A, B, C, E };

/// Pan et al.'s fragment, with or without the link that closes a cycle.
Graph paper_graph(bool cycle) {
    Graph graph{{}, {{A, 1 / 3.0}, {E, 0.5}}, {{B, 0.25}, {E, 0.5}}, {{A, 2 / 3.0}}};
    if (cycle) graph[B].push_back({C, 0.5});
    return graph;
}

Graph random_graph(Random& random, std::size_t size, double density) {
    Graph graph(size);
    for (std::uint32_t from = 0; from < size; ++from) {
        for (std::uint32_t to = 0; to < size; ++to) {
            if (from != to && random.chance(density))
                graph[from].push_back({to, (1 + random.below(8)) / 8.0});
        }
    }
    return graph;
}

/// Combines the weights of all simple paths from the end of `path` on.
void every_path(const Graph& graph, Order path, double weight, bool best,
                std::vector<double>& row) {
    for (const Link& link : graph[path.back()]) {
        if (std::ranges::count(path, link.to) > 0) continue;
        const double longer = weight * link.weight;
        row[link.to] = best ? std::max(row[link.to], longer) : row[link.to] + longer;
        path.push_back(link.to);
        every_path(graph, path, longer, best, row);
        path.pop_back();
    }
}

TEST(ClassNetwork, WeighsThePapersExample) {
    // B has a, b(), c() and d(). C.d() calls C.a(), which calls B.d().
    const Lab lab(Keys{{"class.txt", "7\n"},
                       {"classes.tsv", "class_id\tname\n7\tB\n9\tC\n"},
                       {"features.tsv", "0\t7\tfield\n1\t7\n2\t7\n3\t7\n4\t9\n5\t9\n"},
                       {"edges.tsv", "from\tto\n5\t4\n4\t3\n1\t4\n"}});
    const Graph& graph = lab.subject().network()->graph;
    EXPECT_EQ(graph.at(1).at(0).weight, 0.25);
    EXPECT_EQ(graph.at(0).at(0).weight, 0.5);
}

TEST(ClassNetwork, MakesAReaderOfAGlobalDependOnItsWriter) {
    const WeightedNetwork network(network_of_functions(
        {{10, "main", {11, 99}}, {11, "set", {11}, {}, {"x", "y"}}, {12, "get", {}, {"x"}}}));
    EXPECT_EQ(network.graph[0].at(0).weight, 1);
    EXPECT_TRUE(network.graph[1].empty());
    EXPECT_EQ(network.graph[2].at(0).to, 1);
    EXPECT_EQ(network.graph[2].at(0).weight, 1 / 3.0);

    Keys files = format_network(network);
    files.insert({{"line.txt", "1\n2\n"},
                  {"function.txt", "12\n10 11\n"},
                  {"function.changed.txt", "11 12"}});
    EXPECT_THAT(Lab(files).tests("bpn", first_ties), ElementsAre(1, 0));
}

TEST(ClassNetwork, NamesTheLineOfABadEdge) {
    for (const char* edges : {"0 ,1\n1,5\n", "0,1\n1\n", "0,1\n1,0,1.5\n", "0,1\nx,0\n"}) {
        const Lab lab(Keys{{"class.txt", "0\n"}, {"classes.tsv", "0\n1\n"}, {"edges.tsv", edges}});
        EXPECT_THAT([&] { lab.tests("bpn"); }, ThrowsMessage<InputError>(HasSubstr("edges.tsv:2")));
    }
}

TEST(Propagation, GivesThePapersExample) {
    for (const bool cycle : {false, true})
        EXPECT_DOUBLE_EQ(propagation_from(paper_graph(cycle), C, {})[A], 0.5);
    const Propagation walks{.paths = Propagation::Paths::walks, .max_length = 100};
    EXPECT_DOUBLE_EQ(propagation_from(paper_graph(true), C, walks)[A], 4 / 7.0);
    EXPECT_THAT(importance_of(paper_graph(false), {}, {}).tic,
                Pointwise(DoubleEq(), {11 / 6.0, 0.25, 0.0, 9 / 8.0}));
    EXPECT_THAT(importance_of(paper_graph(true), {}, {}).tic,
                Pointwise(DoubleEq(), {2.0, 0.25, 0.5, 11 / 8.0}));
}

TEST(Propagation, EqualsBruteForceUnderEveryReading) {
    for_cases(120, [](Random& random) {
        const Graph graph = random_graph(random, 1 + random.below(7), random.unit());
        const bool best = random.chance(0.3);
        const bool outgoing = random.chance(0.5);
        const Propagation reading{static_cast<Propagation::Paths>(best ? 2 : 0),
                                  static_cast<Propagation::Direction>(outgoing),
                                  random.chance(0.5)};
        std::vector<double> expected(graph.size());
        for (std::uint32_t i = 0; i < graph.size(); ++i) {
            std::vector<double> row(graph.size());
            every_path(graph, {i}, 1, best, row);
            for (std::size_t j = 0; j < row.size(); ++j)
                expected[outgoing ? i : j] += reading.clamp ? std::min(row[j], 1.0) : row[j];
        }
        const Importance importance = importance_of(graph, reading, {});
        EXPECT_FALSE(importance.approximate);
        EXPECT_THAT(importance.tic, Pointwise(DoubleNear(1e-9), expected));
    });
}

TEST(Propagation, ApproachesTheSumFromBelowAndSaysSo) {
    Random random(1);
    const Graph graph = random_graph(random, 9, 0.8);
    std::vector<double> last(graph.size());
    for (const std::int64_t steps : {0, 3'000, 30'000, 100'000'000}) {
        const Importance importance = importance_of(graph, {.steps = steps}, {});
        EXPECT_EQ(importance.approximate, steps < 100'000'000);
        EXPECT_THAT(importance.tic, Pointwise(testing::Gt(), last));
        last = importance.tic;
    }
}

TEST(Propagation, EqualsTheReferenceOnRealProjects) {
    const char* const folder = std::getenv("SBSTLAB_DATA");
    if (folder == nullptr) GTEST_SKIP() << "needs SBSTLAB_DATA";
    const std::filesystem::path data = folder;
    std::map<std::string, std::vector<double>> expected;
    for_each_row(data / "reference" / "class-importance.csv", [&](const TableRow& row) {
        if (row.where.line > 1) expected[row.cells[0]].push_back(std::stod(row.cells[2]));
    });
    EXPECT_GE(expected.size(), 2);
    for (const auto& [name, tic] : expected) {
        const WeightedNetwork network(read_network(Suite(data / name)).value());
        const Importance importance = importance_of(network.graph, {}, {});
        EXPECT_FALSE(importance.approximate);
        EXPECT_THAT(importance.tic, Pointwise(DoubleNear(1e-8), tic)) << name;
    }
}

TEST(Shape, EqualsThatByAllPairs) {
    for_cases(6, [](Random& random) {
        const std::size_t size = 60 + random.below(15);
        const Graph graph = random_graph(random, size, 0.03);
        Table apart(size, std::vector<double>(size, 1e9));
        for (std::size_t i = 0; i < size; ++i) {
            for (const Link& link : graph[i]) apart[i][link.to] = apart[link.to][i] = 1;
        }
        double clustering = 0;
        for (std::size_t k = 0; k < size; ++k) {
            double corners = 0;
            double closed = 0;
            for (std::size_t i = 0; i < size; ++i) {
                for (std::size_t j = 0; j < i; ++j) {
                    const double through = apart[i][k] + apart[k][j];
                    corners += through == 2;
                    closed += through == 2 && apart[i][j] == 1;
                    apart[i][j] = apart[j][i] = std::min(apart[i][j], through);
                }
            }
            clustering += corners > 0 ? closed / corners : 0;
        }
        std::vector<double> lengths;
        for (const auto& row : apart)
            std::ranges::copy_if(row, std::back_inserter(lengths),
                                 [](double d) { return d < 1e9; });
        const Shape shape = shape_of(graph, {});
        EXPECT_EQ(shape.diameter, std::ranges::max(lengths));
        EXPECT_DOUBLE_EQ(shape.path_length,
                         std::reduce(lengths.begin(), lengths.end()) / lengths.size());
        EXPECT_NEAR(shape.clustering, clustering / size, 1e-12);
    });
}

TEST(Bpn, SumsTheImportanceOfTheClassesInScope) {
    // TIC is 11/6, 1/4, 0 and 9/8. B and C have changed; C depends on B.
    const Lab lab(
        Keys{{"class.txt", "3\n2\n1\n0\n"},
             {"faults.txt", "\n1\n\n\n"},
             {"changed.txt", "1 2"},
             {"classes.tsv", "0\tA\n1\tB\n2\tC\n3\tE\n"},
             {"edges.tsv", "To;From;Weight\n0;1;0,333\n3;1;0,5\n1;2;0,25\n3;2;0,5\n0;3;0,667\n"}});
    const auto order = [&](const char* key, const char* value) {
        return lab.tests("bpn", {{"ties", "first"}, {key, value}});
    };
    EXPECT_THAT(order("scope", "changed"), ElementsAre(2, 0, 1, 3));
    EXPECT_THAT(order("scope", "all"), ElementsAre(3, 0, 2, 1));
    EXPECT_THAT(order("self_weight", "1"), ElementsAre(2, 1, 0, 3));
    EXPECT_THAT(lab.tests("bpn", {{"ties", "first"}, {"tic", "outgoing"}, {"scope", "impacted"}}),
                ElementsAre(1, 2, 0, 3));
    // The fault is found third where it could be first.
    EXPECT_DOUBLE_EQ(lab.metric("aor", "bpn", first_ties), 0.375 / 0.875);
    EXPECT_EQ(lab.metric("diameter", "random"), 2);
}

TEST(HybridOrder, TakesTheLikeliestTestAtEveryStep) {
    for_cases(40, [](Random& random) {
        const Rows rows = random_rows(random);
        const Order order = Lab(rows).tests("hybrid");
        std::map<UnitId, double> misses;
        const auto chance = [&](TestIndex test) {
            double sum = 0;
            for (const UnitId unit : rows[test])
                sum += 1 / ((misses[unit] + 1) * (misses[unit] + 2));
            return sum;
        };
        for (auto taken = order.begin(); taken != order.end(); ++taken) {
            for (auto later = taken; later != order.end(); ++later)
                EXPECT_LE(chance(*later), chance(*taken) + 1e-9);
            for (const UnitId unit : rows[*taken]) ++misses[unit];
        }
        EXPECT_THAT(Lab(rows).tests("hybrid", {{"passes", "0"}}),
                    testing::UnorderedElementsAreArray(order));
    });
}

TEST(HybridOrder, UsesEachThingThatTheSuiteOffers) {
    // Tests 0 and 1 are the same to class coverage, and wider than test 2.
    const auto order = [](Keys files, const Keys& keys = first_ties) {
        files["class.txt"] = "0 1\n0 1\n2\n3\n";
        return Lab(files).tests("hybrid", keys);
    };
    EXPECT_THAT(order({}), ElementsAre(0, 2, 3, 1));
    EXPECT_EQ(order({{"method.txt", "\n1\n\n\n"}})[0], 1);
    EXPECT_EQ(order({{"inputs.txt", "a\nbcdefgh\na\na\n"}})[0], 1);
    EXPECT_EQ(order({{"history.txt", "\n\n1\n2\n"}})[0], 3);
    EXPECT_EQ(order({{"costs.txt", "9\n8\n1\n2\n"}}, {})[0], 1);
    EXPECT_EQ(order({{"costs.txt", "9\n8\n1\n2\n"}}, {{"per_cost", "true"}})[0], 2);
    EXPECT_THAT(order({{"changed.txt", "2"}}), ElementsAre(2, 0, 3, 1));
    EXPECT_THAT(
        order({{"changed.txt", "2"}, {"classes.tsv", "0\n1\n2\n3\n"}, {"edges.tsv", "3\t2\n"}}),
        ElementsAre(2, 3, 0, 1));
}

}  // namespace
}  // namespace sbstlab::suites::fixture
