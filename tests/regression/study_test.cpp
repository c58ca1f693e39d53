#include <cmath>
#include <numeric>

#include "fixture.hpp"
#include "regression/permutation.hpp"

namespace sbstlab::suites::fixture {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Keys whole_suite(Random& random, const Rows& rows) {
    Keys files{{"line.txt", lines_of(rows)}, {"changed.txt", "0\n3\n"}};
    files.insert({{"function.txt", lines_of(rows)},
                  {"function.changed.txt", "3\n"},
                  {"functions.tsv", "0\n3\n"},
                  {"edges.tsv", "0\t3\n"}});
    for (std::size_t test = 0; test < rows.size(); ++test) {
        files["faults.txt"] += random.chance(0.3) ? fmt::format("{}\n", random.below(4)) : "\n";
        files["history.txt"] += random.chance(0.3) ? fmt::format("{}\n", random.below(4)) : "\n";
        files["costs.txt"] += fmt::format("{}\n", random.below(9));
    }
    return files;
}

TEST(EveryMethod, GivesAValidRepeatableAnswerAndOnlyOptimalSeesTheFaults) {
    for_cases(12, [](Random& random) {
        const std::array<Rows, 3> rows{random_rows(random), Rows{{7}}, Rows(3)};
        const Rows& chosen = rows[random.chance(0.6) ? 0 : 1 + random.below(2)];
        Keys files = whole_suite(random, chosen);
        Lab lab(files);
        files["faults.txt"] = whole_suite(random, chosen)["faults.txt"];
        Lab other_faults(files);
        lab.budget = other_faults.budget = {.generations = 3};
        for (const std::string study : {"prioritization", "selection", "reduction"}) {
            for (const Method* method : methods_of(study)) {
                const std::string name = study + '/' + method->name;
                SCOPED_TRACE(name);
                const Order tests = lab.tests(name);
                EXPECT_EQ(tests, (method->name == "optimal" ? lab : other_faults).tests(name));
                EXPECT_EQ(std::set(tests.begin(), tests.end()).size(), tests.size());
                EXPECT_THAT(tests, testing::Each(testing::Lt(chosen.size())));
                EXPECT_TRUE(study != "prioritization" || tests.size() == chosen.size());
                EXPECT_FALSE(study == "reduction" && lab.metric("coverage", name) < 1);
            }
        }
    });
}

TEST(EveryMethod, RefusesTheFaultsAndHistoryAsUnits) {
    Random random(1);
    const Lab lab(whole_suite(random, lecture));
    for (const char* unit : {"faults", "FAULTS", "./faults", "history"}) {
        EXPECT_THAT([&] { lab.tests("total", {{"unit", unit}}); },
                    ThrowsMessage<InputError>(HasSubstr("unknown unit")));
    }
}

TEST(EveryMethod, SaysWhichFileItLacks) {
    const Lab lab(Keys{{"class.txt", "1\n"}, {"method.txt", "1\n"}, {"changed.txt", "1\n"}});
    const auto lacks = [](const char* file) { return ThrowsMessage<InputError>(HasSubstr(file)); };
    EXPECT_THAT([&] { lab.tests("optimal"); }, lacks("faults.txt"));
    EXPECT_THAT([&] { lab.tests("history"); }, lacks("history.txt"));
    EXPECT_THAT([&] { lab.tests("total", {{"per_cost", "true"}}); }, lacks("costs.txt"));
    EXPECT_THAT([&] { lab.tests("total", {{"weight", "supplied"}}); }, lacks("weights.txt"));
    EXPECT_THAT([&] { lab.tests("art", {{"distance", "edit"}}); }, lacks("inputs.txt"));
    // changed.txt holds class ids, which say nothing about methods.
    EXPECT_THAT([&] { lab.tests("selection/safe", {{"unit", "method"}}); },
                lacks("method.changed.txt"));
}

TEST(Scores, MatchAWorkedExample) {
    Lab lab(Keys{{"line.txt", lines_of(lecture)},
                 {"faults.txt", "\n7\n7 9\n\n"},
                 {"costs.txt", "1\n2\n3\n4\n"},
                 {"changed.txt", "6\n"}});
    lab.study_keys = {{"cutoff", "0.5"}};
    EXPECT_DOUBLE_EQ(lab.metric("apfd", "total", first_ties), 1 - 5.0 / 8 + 1.0 / 8);
    EXPECT_DOUBLE_EQ(lab.metric("apfdc", "total", first_ties), ((9 - 1) + (7 - 1.5)) / (10 * 2));
    EXPECT_DOUBLE_EQ(lab.metric("napfd", "total", first_ties), 0.5 - 2.0 / 4 + 0.5 / 4);
    EXPECT_EQ(lab.metric("first_fault", "total", first_ties), 2);
    EXPECT_EQ(lab.metric("last_fault", "total", first_ties), 3);
    using Integers = std::vector<std::int64_t>;
    EXPECT_THAT(lab.record("total", first_ties).details[1],
                ElementsAre(DetailColumn(std::vector<std::string>{"7", "9"}),
                            DetailColumn(Integers{2, 3}), DetailColumn(Integers{2, 1})));
    lab.study_keys = {};
    EXPECT_THAT(lab.record("selection/safe").metrics,
                ElementsAre(1, 0.25, 0.2, 1, 0.5, 3.0 / 8, testing::IsNan()));
}

TEST(Scores, DoNotApplyWithoutFaults) {
    const Lab lab(Keys{{"line.txt", "1\n2\n"}, {"faults.txt", "\n\n"}});
    EXPECT_TRUE(std::isnan(lab.metric("apfd", "optimal")));
    EXPECT_TRUE(std::isnan(lab.metric("faults_lost", "reduction/greedy")));
    EXPECT_EQ(lab.metric("apsc", "random"), 0.5);
}

TEST(Samples, DependOnTheSeedAndNotOnTheMethod) {
    Rows rows(50);
    for (UnitId test = 0; test < rows.size(); ++test) rows[test] = {test % 10, 100 + test % 7};
    const Keys files{{"line.txt", lines_of(rows)}};
    const Lab lab(files, {{"sample", "8"}});
    EXPECT_EQ(lab.tests("random").size(), 8);
    EXPECT_THAT(lab.tests("cluster"), testing::UnorderedElementsAreArray(lab.tests("random")));
    EXPECT_THAT(lab.tests("cluster", {}, 2),
                testing::UnorderedElementsAreArray(lab.tests("total", {}, 2)));
    EXPECT_THAT(lab.tests("random", {}, 2),
                testing::Not(testing::UnorderedElementsAreArray(lab.tests("random"))));
    EXPECT_NE(lab.subject().digest(), Lab(files).subject().digest());

    const Order adequate = Lab(files, {{"sample", "adequate"}}).tests("random");
    EXPECT_LE(adequate.size(), 16);
    EXPECT_EQ(matrix_of(rows).of_tests(adequate).columns(), 17);
    EXPECT_THROW(Lab(files, {{"sample", "51"}}), InputError);
}

TEST(SuiteSubject, FreezesToTheSameDigest) {
    const Lab lab(Keys{{"Line.txt", "1\n2\n"}, {"faults.txt", "1\n\n"}});
    const ScratchFolder copy;
    lab.subject().freeze(copy.path());
    EXPECT_EQ(SuiteSubject({"other", copy.path()}, {}).digest(), lab.subject().digest());
    write_file(copy.path() / "faults.txt", "\n1\n");
    EXPECT_NE(SuiteSubject({"other", copy.path()}, {}).digest(), lab.subject().digest());
}

TEST(Genetic, CrossesTheLecturesParents) {
    // The lecture numbers tests from 1; test 0 stays in front.
    for (const auto& [cut, first_child, second_child] :
         {std::tuple{4, Order{0, 3, 1, 4, 6, 5, 2}, Order{0, 6, 3, 5, 1, 4, 2}},
          std::tuple{3, Order{0, 3, 1, 6, 5, 4, 2}, Order{0, 6, 3, 1, 4, 5, 2}}}) {
        Order first{0, 3, 1, 4, 5, 2, 6};
        Order second{0, 6, 3, 5, 4, 2, 1};
        PrefixCrossover(7)(first.data(), second.data(), cut);
        EXPECT_EQ(first, first_child);
        EXPECT_EQ(second, second_child);
    }
}

TEST(Genetic, ImprovesWithItsBudget) {
    Rows rows(12);
    for (UnitId unit = 0; unit < 78; ++unit)
        rows[(std::sqrt(8 * unit + 1) - 1) / 2].push_back(unit);
    Lab lab(rows);
    const double full = lab.metric("apsc", "genetic");
    // No two tests overlap, so the largest first is best.
    EXPECT_NEAR(full, lab.metric("apsc", "total"), 0.005);
    lab.budget = {.generations = 0};
    const double first_generation = lab.metric("apsc", "genetic");
    EXPECT_LT(first_generation, full);
    lab.budget = {.evaluations = 100};
    EXPECT_EQ(lab.metric("apsc", "genetic"), first_generation);
}

TEST(History, LearnsWhatPredictsAFailure) {
    // Here failures last. The untrained model ranks likewise.
    const std::string coverage = "1\n2\n3\n4\n";
    EXPECT_EQ(Lab(Keys{{"line.txt", coverage}, {"history.txt", "1 2 3\n4 5 6\n7 8\n\n"}})
                  .tests("history")[0],
              2);
    // Here two tests fail in turn, so the one that just passed is next.
    Rows turns(4);
    for (UnitId version = 0; version < 40; ++version) turns[1 + version % 2].push_back(version);
    const Lab lab(Keys{{"line.txt", coverage}, {"history.txt", lines_of(turns)}});
    EXPECT_EQ(lab.tests("history")[0], 1);
    EXPECT_EQ(lab.tests("history", {{"ridge", "1e9"}})[0], 2);
}

/// Harrold, Gupta and Soffa's procedure as they state it, on sets of tests.
Order naive_hgs(const Rows& rows) {
    std::map<UnitId, std::set<TestIndex>> unmarked;
    for (TestIndex test = 0; test < rows.size(); ++test) {
        for (const UnitId unit : rows[test]) unmarked[unit].insert(test);
    }
    Order kept;
    for (std::size_t size = 1; !unmarked.empty();) {
        const auto count = [&](TestIndex test, std::size_t cardinality) {
            return std::ranges::count_if(unmarked, [&](const auto& set) {
                return set.second.size() == cardinality && set.second.contains(test);
            });
        };
        Order rivals = first_tests(rows.size());
        std::erase_if(rivals, [&](TestIndex test) { return count(test, size) == 0; });
        for (std::size_t level = size; level <= rows.size() && rivals.size() > 1; ++level) {
            std::ptrdiff_t most = 0;
            for (const TestIndex test : rivals) most = std::max(most, count(test, level));
            std::erase_if(rivals, [&](TestIndex test) { return count(test, level) < most; });
        }
        if (rivals.empty()) {
            ++size;
            continue;
        }
        kept.push_back(rivals[0]);
        std::erase_if(unmarked, [&](const auto& set) { return set.second.contains(rivals[0]); });
    }
    std::ranges::sort(kept);
    return kept;
}

TEST(Reduction, HgsEqualsTheStatedProcedure) {
    for_cases(120, [](Random& random) {
        const Rows rows = random_rows(random, 25, 40);
        EXPECT_EQ(Lab(rows).tests("reduction/hgs", first_ties), naive_hgs(rows));
    });
}

TEST(Reduction, ExactEqualsTheBestOfAllSubsets) {
    int greedy_kept_more = 0;
    for_cases(25, [&](Random& random) {
        Rows rows(9);
        std::vector<std::uint32_t> masks(9);
        for (UnitId unit = 0; unit < 18; ++unit) {
            for (int i = 0; i < 3; ++i) {
                const std::size_t test = random.below(9);
                rows[test].push_back(unit);
                masks[test] |= 1U << unit;
            }
        }
        std::vector<double> costs(9);
        for (double& cost : costs) cost = 1e-7 * static_cast<double>(1 + random.below(9));
        int fewest = 9;
        double cheapest = 1;
        for (unsigned subset = 0; subset < 512; ++subset) {
            std::uint32_t covered = 0;
            double cost = 0;
            for (unsigned rest = subset; rest != 0; rest &= rest - 1) {
                covered |= masks[std::countr_zero(rest)];
                cost += costs[std::countr_zero(rest)];
            }
            if (std::popcount(covered) < 18) continue;
            fewest = std::min(fewest, std::popcount(subset));
            cheapest = std::min(cheapest, cost);
        }
        const Lab lab(Keys{{"line.txt", lines_of(rows)},
                           {"costs.txt", fmt::format("{}", fmt::join(costs, "\n"))}});
        EXPECT_EQ(lab.metric("kept", "reduction/exact"), fewest);
        EXPECT_EQ(lab.metric("coverage", "reduction/exact"), 1);
        EXPECT_EQ(lab.metric("proven", "reduction/exact"), 1);
        EXPECT_NEAR(lab.metric("cost_share", "reduction/exact", {{"per_cost", "true"}}),
                    cheapest / std::accumulate(costs.begin(), costs.end(), 0.0), 1e-9);
        greedy_kept_more += lab.metric("kept", "reduction/greedy") > fewest ? 1 : 0;
    });
    EXPECT_GT(greedy_kept_more, 0);
}

}  // namespace
}  // namespace sbstlab::suites::fixture
