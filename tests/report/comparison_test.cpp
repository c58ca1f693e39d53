#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "simulated.hpp"

namespace sbstlab::report {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using Draw = Simulated::Draw;

Simulated::Cost seed_plus(double offset) {
    return [offset](const Draw& draw) { return draw.seed + offset; };
}

TEST(Comparison, GivesTheNumbersOfAWorkedExample) {
    Simulated job({"s"}, 5);
    job.add("slow", seed_plus(10)).add("fast", seed_plus(0)).report();
    const Line line = job.row("tests-cost", {{"method", "fast"}});
    EXPECT_EQ(line.at("mean"), "3");
    EXPECT_EQ(line.at("baseline mean"), "13");
    EXPECT_EQ(line.at("A12"), "0");
    // Two of the 252 ways to split ten runs are as extreme. Both variances are 2.5.
    EXPECT_DOUBLE_EQ(std::stod(line.at("p")), 2.0 / 252);
    EXPECT_EQ(line.at("Z"), "-10");
    EXPECT_EQ(line.at("Z passes"), "both");
    EXPECT_EQ(line.at("finding"), "better");
    EXPECT_EQ(job.row("tests-quality", {}).at("finding"), "better");
}

TEST(Comparison, ZHasTwoThresholdsAndOneSide) {
    Simulated job({"s"}, 5);
    job.add("base", seed_plus(10))
        .add("close", seed_plus(8.2))
        .add("worse", seed_plus(20))
        .report();
    EXPECT_EQ(job.row("tests-cost", {{"method", "close"}}).at("Z passes"), "1.645 only");
    EXPECT_EQ(job.row("tests-cost", {{"method", "worse"}}).at("Z passes"), "neither");
    EXPECT_EQ(job.row("tests-cost", {{"method", "worse"}}).at("finding"), "worse");
}

TEST(Comparison, EqualMethodsRarelyDifferAnywhereInATable) {
    constexpr int trials = 150;
    int false_findings = 0;
    for (int trial = 0; trial < trials; ++trial) {
        Simulated job({"s", "t", "u", "v"}, 12);
        job.results.name = std::to_string(trial);
        for (const char* label : {"a", "b", "c", "d"}) job.add(label, around(100));
        job.report("{'metrics': 'cost'}");
        if (job.file("report.md").find("Nothing differs detectably") == std::string::npos)
            ++false_findings;
    }
    EXPECT_LE(false_findings, 0.05 * trials);
}

TEST(Comparison, TheFamilyIsTheTableUnlessAskedOtherwise) {
    Simulated job({"s", "t", "u"}, 5);
    job.add("slow", seed_plus(10)).add("fast", seed_plus(0)).report();
    EXPECT_DOUBLE_EQ(std::stod(job.row("tests-cost", {{"subject", "t"}}).at("Holm p")), 6.0 / 252);
    job.report("{'family': 'subject'}");
    EXPECT_DOUBLE_EQ(std::stod(job.row("tests-cost", {{"subject", "t"}}).at("Holm p")), 2.0 / 252);
}

TEST(Comparison, ASmallerBudgetIsNoVictory) {
    Simulated job({"s"}, 30);
    job.add("patient", seed_plus(100), {{{"budget.cost", 1000}}})
        .add("quitter", seed_plus(100), {{{"budget.cost", 50}}});
    const Outcome outcome = job.report();
    EXPECT_EQ(job.row("tests-cost", {}).at("finding"), "no run within the cap");
    EXPECT_EQ(job.row("means", {{"method", "quitter"}}).at("capped"), "30");
    EXPECT_LT(std::stod(job.row("success", {{"method", "quitter"}}).at("Fisher p")), 1e-15);
    EXPECT_THAT(outcome.terminal, HasSubstr("50.00†"));
    EXPECT_THAT(outcome.terminal, HasSubstr("Includes runs that hit the budget"));
}

TEST(Comparison, OneFinishedRunDoesNotLetZCompareTheCaps) {
    Simulated job({"s"}, 10);
    const auto lucky_once = [](const Simulated::Draw& draw) { return draw.seed == 1 ? 40 : 5000; };
    job.add("patient", seed_plus(5000), {{{"budget.cost", 1000}}})
        .add("quitter", lucky_once, {{{"budget.cost", 50}}})
        .report();
    // Cut at 50, the means differ by 1, with a standard error of 1.
    EXPECT_NEAR(std::abs(std::stod(job.row("tests-cost", {}).at("Z"))), 1, 1e-9);
}

TEST(Comparison, CapsAloneGiveNoZAndNoGain) {
    Simulated job({"s"}, 8);
    job.add("plain", seed_plus(0)).add("replays", seed_plus(40));
    auto& solved = *std::ranges::find(job.results.columns, "solved", &ResultColumn::name);
    solved.cells = std::vector(16, 0.0);
    job.report(
        "{'claims': {'name': 'c', 'metric': 'cost', 'of': 'plain', 'over': 'replays', 'gain': 40, "
        "'tolerance': 10}}");
    const Line line = job.row("tests-cost", {});
    EXPECT_EQ(line.at("finding"), "no run within the cap");
    for (const char* column : {"Z", "pooled Z", "Welch p"}) EXPECT_EQ(line.at(column), "");
    EXPECT_EQ(job.row("claims", {}).at("verdict"), "inconclusive");
}

TEST(Comparison, ALargeSweepHasOneRowOnEverySubject) {
    Simulated job({"s", "t", "u"}, 6);
    job.add("base", around(9));
    job.on({"s"}).add("w", around(5), simplex(10));
    job.on({"t"}).add("w", around(5), simplex(2));
    job.on({"u"}).add("w", around(5), {simplex(2)[0]}).report();
    EXPECT_EQ(job.table("means").size(), 6U);
    for (const auto& [subject, runs] : Line{{"s", "3"}, {"t", "3"}, {"u", "6"}}) {
        EXPECT_EQ(job.row("means", {{"subject", subject}, {"method", "w (tuned)"}}).at("runs"),
                  runs);
    }
}

TEST(Comparison, WinningOnFourSubjectsCouldBeChance) {
    Simulated job({"a", "b", "c", "d"}, 3);
    job.add("slow", seed_plus(9)).add("fast", seed_plus(1)).report();
    // One of two equal methods wins four times in 2 of 16 cases.
    EXPECT_EQ(job.row("friedman", {{"metric", "cost"}}).at("p"), "0.125");
    EXPECT_THAT(job.file("report.md"), HasSubstr("which could be chance"));
}

TEST(Comparison, MarkdownStartsNoListByAccident) {
    Simulated job({"s"}, 5);
    job.add("a", seed_plus(9)).add("1. b", seed_plus(1), simplex(1)).report();
    EXPECT_THAT(job.file("tables/means.md"), HasSubstr("\n\\+ better"));
    EXPECT_THAT(job.file("report.md"), HasSubstr("\n- 1\\. b"));
}

TEST(Comparison, FailedAndMissingRunsAreCounted) {
    Simulated job({"s"}, 10);
    job.add("sound", seed_plus(0)).add("frail", [](const Draw& draw) {
        return draw.seed <= 3 ? -1 : 5;
    });
    job.results.planned_runs = 40;
    const Outcome outcome = job.report();
    EXPECT_EQ(job.row("means", {{"method", "frail"}}).at("failed"), "3");
    EXPECT_EQ(job.row("failures", {{"status", "crashed"}}).at("runs"), "3");
    EXPECT_THAT(outcome.terminal, HasSubstr("3 of 20 runs failed"));
    EXPECT_THAT(outcome.terminal, HasSubstr("20 of 40 runs are stored"));
    EXPECT_FALSE(outcome.complete);
}

TEST(Comparison, DegenerateResultsGetPlainWords) {
    for (const int seeds : {0, 1, 2, 6}) {
        Simulated job({"s", "t"}, seeds);
        job.add("a", [](const Draw&) { return 4; })
            .add("b", [](const Draw&) { return 4; }, simplex(2));
        job.add("c", [](const Draw& draw) { return draw.subject == "s" ? -1 : 9; }, simplex(4));
        const Outcome outcome = job.report(
            "{'tables': {'test': ['welch', 'z'], 'statistics': ['mean', 'sd']}, 'correlations': "
            "{'x': 'size', 'y': 'cost'},"
            " 'claims': [{'name': 'n', 'metric': 'cost', 'order': ['a', 'c']},"
            "            {'name': 'v', 'metric': 'cost', 'of': 'c', 'gain': 1, 'over': 'a', "
            "'tolerance': 0}]}");
        for (const auto& entry : std::filesystem::recursive_directory_iterator(job.folder())) {
            if (!entry.is_regular_file()) continue;
            EXPECT_THAT(read_file(entry.path()), Not(ContainsRegex("\\b(nan|inf)\\b")))
                << entry.path();
        }
        if (seeds == 0) continue;
        EXPECT_EQ(outcome.terminal.find("The comparison leaves out c") != std::string::npos,
                  seeds == 1);
        EXPECT_THAT(outcome.terminal,
                    HasSubstr(seeds == 1 ? "too few runs to test" : "equal in every run"));
        EXPECT_EQ(
            job.row("tests-cost", {{"subject", "s"}, {"method", "b weights=1/0/0"}}).at("A12"),
            "0.5");
    }
}

TEST(Comparison, ABaselineWithoutRunsIsSaidToBeMissing) {
    Simulated job({"s"}, 3);
    EXPECT_THAT(job.add("a", around(1)).report("{'baseline': 'later'}").terminal,
                HasSubstr("The baseline, later, has no runs yet"));
}

TEST(Comparison, RanksAcrossSubjects) {
    Simulated job({"a", "b", "c", "d", "e", "f", "g", "h"}, 3);
    job.add("slow", seed_plus(9)).add("fast", seed_plus(1)).add("middle", seed_plus(4)).report();
    EXPECT_EQ(job.row("standings", {{"metric", "quality"}, {"method", "fast"}}).at("mean rank"),
              "1");
    // Perfect agreement gives n (k - 1).
    EXPECT_EQ(job.row("friedman", {{"metric", "cost"}}).at("chi-squared"), "16");
    const Line pair = job.row("pairs", {{"metric", "cost"}, {"method", "fast"}, {"other", "slow"}});
    EXPECT_DOUBLE_EQ(std::stod(pair.at("Holm p")), 3 * 2.0 / 256);
    EXPECT_EQ(pair.at("finding"), "differ");
}

TEST(Comparison, AgainstAnotherFolder) {
    Simulated before({"s"}, 8);
    before.add("same", seed_plus(0))
        .add("tuned", seed_plus(20), {{{"param.size", 1}}})
        .add("gone", seed_plus(0));
    Simulated job({"s"}, 8);
    job.add("same", seed_plus(0)).add("tuned", seed_plus(0), {{{"param.size", 2}}});
    const Outcome outcome = job.report("{}", {false, &before.results, "before"});
    EXPECT_EQ(job.row("changes-cost", {{"method", "tuned"}}).at("finding"), "better");
    EXPECT_THAT(outcome.terminal, HasSubstr("better in 1; the same values in 1."));
    EXPECT_THAT(outcome.terminal, HasSubstr("3 in before, 2 match"));
}

TEST(Figures, TakeAnyNumbers) {
    Simulated job({"converging", "huge", "constant"}, 8);
    const auto cost = [](const Draw& draw) {
        if (draw.subject == "constant") return 0.1;
        return draw.seed == 1 ? 0 : std::pow(draw.subject == "huge" ? 1e35 : 1e-3, draw.seed);
    };
    job.results.metrics[0].censored_unless.clear();
    EXPECT_EQ(job.add("a", cost).add("b", cost, simplex(2)).report("{}", {}).warnings, "");
    // An exact zero keeps its place on a logarithmic axis.
    EXPECT_THAT(job.file("figures/boxes-cost.svg"),
                testing::AllOf(HasSubstr(">0<"), HasSubstr(">1e-20<")));
}

class Layouts : public testing::Test {
protected:
    Layouts() {
        const auto cost = [](double offset) {
            return [=](const Draw& draw) {
                return draw.seed + offset + draw.setting.at("param.rate") +
                       (draw.subject == "a2" ? 10 : 0);
            };
        };
        const std::vector<Setting> rates{{{"param.rate", 100}}, {{"param.rate", 200}}};
        job.add("ga", cost(20), rates).add("new", cost(0), rates).add("plain", seed_plus(0));
    }

    Simulated job{{"a1", "a2"}, 7};
};

TEST_F(Layouts, NeverPoolUnasked) {
    job.report("{'tables': {'name': 't', 'rows': 'label', 'metrics': 'cost'}}");
    const Line line = job.row("t", {{"method", "new rate=200"}});
    EXPECT_EQ(line.at("a1"), "204");
    EXPECT_EQ(line.at("a2"), "214");
    EXPECT_EQ(job.table("t").size(), 5U);
}

TEST_F(Layouts, PoolWhenAsked) {
    job.report(
        "{'tables': {'name': 't', 'rows': 'group', 'columns': 'label', 'pool': 'rate',"
        " 'metrics': 'cost', 'statistics': ['mean', 'max']}}");
    EXPECT_EQ(job.row("t", {{"group", "a"}}).at("new cost mean"), "159");
    EXPECT_EQ(job.row("t", {{"group", "a"}}).at("new cost max"), "217");
    EXPECT_THAT(job.file("tables/t.md"), HasSubstr("pooled over rate"));
}

TEST_F(Layouts, SummariseTheMeansOfSubjectsWhenAsked) {
    job.report(
        "{'tables': {'name': 't', 'rows': ['group', 'label'],"
        " 'where': {'label': 'new', 'rate': 200},"
        " 'metrics': 'cost', 'over': 'subject', 'statistics': ['min', 'max']}}");
    EXPECT_EQ(job.row("t", {{"group", "a"}}).at("cost min"), "204");
    EXPECT_EQ(job.row("t", {{"group", "a"}}).at("cost max"), "214");
}

TEST_F(Layouts, PooledSettingsAreNoExtraEvidence) {
    job.report("{'tables': {'name': 't', 'pool': 'rate', 'metrics': 'cost', 'baseline': 'ga'}}");
    const Line line = job.row("t-tests-cost", {{"subject", "a1"}, {"method", "new"}});
    EXPECT_EQ(line.at("n"), "7");
    EXPECT_DOUBLE_EQ(std::stod(line.at("mean")), 4 + (4 * 100 + 3 * 200) / 7.0);
}

TEST_F(Layouts, TestAgainstTheBaselineAtTheSameValues) {
    job.report(
        "{'tables': {'name': 't', 'where': {'label': 'new'}, 'rows': ['subject', 'rate'],"
        " 'metrics': 'cost', 'baseline': 'ga', 'test': 'welch'}}");
    const Line line = job.row("t-tests-cost", {{"subject", "a2"}, {"rate", "200"}});
    EXPECT_EQ(line.at("baseline mean"), "234");
    EXPECT_EQ(line.at("p"), line.at("Welch p"));
}

TEST_F(Layouts, AFilterOnAParameterKeepsMethodsWithoutIt) {
    job.report(
        "{'where': {'rate': '1e2', 'subject': 'a1'}, 'baseline': {'label': 'new', 'rate': 100}}");
    EXPECT_EQ(job.table("means").size(), 3U);
    EXPECT_EQ(job.row("tests-cost", {{"method", "plain"}}).at("baseline mean"), "104");
}

TEST_F(Layouts, AReportRemovesItsOldFilesAndNoOthers) {
    job.report("{'tables': {'name': 'old'}}");
    write_file(job.folder() / "tables/mine.csv", "kept");
    job.report();
    EXPECT_FALSE(std::filesystem::exists(job.folder() / "tables/old.csv"));
    EXPECT_EQ(job.file("tables/mine.csv"), "kept");
}

TEST_F(Layouts, WrongAnalysesAreRefusedWithTheirPlace) {
    const AxisPoints rates{{"param.rate", std::vector{100.0, 200.0}}};
    const PlanOutline plan{job.results.metrics,
                           {{"a1"}, {"a2"}},
                           {{"m", "ga", {rates}}, {"m", "new", {rates}}, {"m", "plain"}}};
    const auto message = [&](const std::string& analysis) -> std::string {
        try {
            check_analysis(document(analysis), plan, {});
        } catch (const InputError& error) {
            return error.what();
        }
        return "accepted";
    };
    EXPECT_EQ(message("{'baseline': {'label': 'ga', 'rate': 100}, 'tables': {'rows': 'rate', "
                      "'baseline': 'ga'}}"),
              "accepted");
    const std::string claim = "{'claims': {'name': 'n', 'metric': ";
    for (const auto& [analysis, expected] : std::map<std::string, std::string>{
             {"{'basline': 'ga'}", "did you mean 'baseline'"},
             {"{'baseline': 'plan'}", "did you mean 'plain'"},
             {"{'baseline': 'ga'}", "add a value for rate"},
             {"{'baseline': {'rate': 100}}", "add a label, one of: ga, new"},
             {"{'baseline': {'label': 'plain', 'rate': 100}}", "matches no setting"},
             {"{'where': {'rate': 150}}", "Allowed: 100, 200"},
             {"{'where': {'subject': 'a3'}}", "Allowed: a1, a2"},
             {"{'tables': {'rows': 'rat'}}", "did you mean 'rate'"},
             {"{'tables': {'rows': 'rate', 'pool': 'rate'}}", "may stand once"},
             {"{'tables': {'metrics': 'cots'}}", "did you mean 'cost'"},
             {"{'test': 't'}", "mann-whitney"},
             {"{'alpha': 5}", "out of range"},
             {claim + "'size', 'order': ['ga', 'new']}}", "no better direction"},
             {claim + "'cost', 'of': 'ga', 'value': 1}}", "'tolerance' is missing"},
             {claim + "'cost', 'of': 'plain', 'best': {'rate': [1, 2]}}}", "swept number"},
             {claim + "'cost'}}", "needs one of"}}) {
        EXPECT_THAT(message(analysis),
                    testing::AllOf(testing::StartsWith("spec.yaml:7: "), HasSubstr(expected)));
    }
}

}  // namespace
}  // namespace sbstlab::report
