#include <gmock/gmock.h>

#include <cmath>

#include "simulated.hpp"

namespace sbstlab::report {
namespace {

/// Noise that changes with the setting, as when a parameter only rerolls the search.
double rerolled(const Simulated::Draw& draw) {
    Digest key = Digest().add(static_cast<std::int64_t>(draw.random.next()));
    for (const auto& [name, value] : draw.setting) key.add(std::to_string(value));
    return Random(key).unit();
}

double number_in(const Line& line, const std::string& heading) {
    return std::stod(line.at(heading));
}

TEST(Sensitivity, FindsTheWeightThatMattersAndSaysWhereNoneDoes) {
    Simulated job({"steep", "noisy", "flat"}, 30);
    job.add(
           "w",
           [](const Simulated::Draw& draw) {
               if (draw.subject == "flat") return 5 + draw.random.unit();
               return 20 + rerolled(draw) -
                      (draw.subject == "steep" ? 10 * draw.setting.at("param.weights.c") : 0);
           },
           simplex(5))
        .report();
    const auto effect = [&](const char* subject, const char* factor) {
        return job.row("sensitivity-w",
                       {{"subject", subject}, {"metric", "cost"}, {"factor", factor}});
    };
    EXPECT_EQ(effect("steep", "weights.c").at("finding"), "matters");
    EXPECT_NEAR(number_in(effect("steep", "weights.c"), "change per +0.1"), -1, 0.02);
    EXPECT_NEAR(number_in(effect("steep", "weights.a"), "change per +0.1"), 0.5, 0.02);
    EXPECT_EQ(effect("steep", "a to b").at("finding"), "no detectable difference");
    EXPECT_NEAR(number_in(effect("steep", "b to c"), "change per +0.1"), -1, 0.02);
    EXPECT_EQ(effect("steep", "weights.a").at("finding"), "only against c");
    EXPECT_EQ(effect("noisy", "weights.c").at("finding"), "no detectable difference");
    EXPECT_EQ(effect("flat", "weights").at("finding"), "no difference on any seed");
    EXPECT_EQ(job.row("best-w", {{"subject", "steep"}, {"metric", "cost"}}).at("best setting"),
              "weights=0/0/1");
    EXPECT_EQ(job.row("best-w", {{"subject", "flat"}, {"metric", "cost"}}).at("ties"), "20");
    EXPECT_EQ(job.table("settings-w-cost").size(), 21U);
}

TEST(Sensitivity, TheBestIsScoredOnSeedsThatDidNotChooseIt) {
    Simulated job({"s"}, 10);
    job.add("base", around(1))
        .add(
            "w",
            [](const Simulated::Draw& draw) {
                return draw.setting.at("param.weights.a") < 1 ? 50 : draw.seed <= 5 ? 1 : 70;
            },
            simplex(4))
        .report();
    const Line best = job.row("best-w", {{"metric", "cost"}});
    EXPECT_EQ(best.at("best setting"), "weights=1/0/0");
    EXPECT_EQ(best.at("mean on the held-out seeds best"), "70");
    EXPECT_EQ(job.row("means", {{"method", "w (tuned)"}}).at("cost"), "70");
}

TEST(Sensitivity, GivingUpEarlyIsNotBest) {
    Simulated job({"s"}, 6);
    job.add("ga", [](const Simulated::Draw& draw) { return 1e5 / draw.setting.at("budget.cost"); },
            {{{"budget.cost", 10}}, {{"budget.cost", 1000}}, {{"budget.cost", 2000}}})
        .report();
    EXPECT_EQ(job.row("best-ga", {{"metric", "cost"}}).at("best setting"), "budget.cost=2000");
}

TEST(Sensitivity, MeansKeepTheirOwnCapsAndAMostlyCappedMetricDoesNotLead) {
    Simulated job({"s"}, 6);
    job.add("ga", [](const Simulated::Draw& draw) { return draw.seed == 1 ? 15 : 1e5; },
            {{{"budget.cost", 10}}, {{"budget.cost", 20}}});
    job.report();
    EXPECT_EQ(
        job.row("best-ga", {{"metric", "cost"}}).at("mean on the held-out seeds all settings"),
        "15");
    EXPECT_EQ(
        job.row("levels-ga", {{"metric", "cost"}, {"level", "10"}}).at("averaged over the others"),
        "10");

    Simulated lucky({"s"}, 6);
    lucky
        .add("ga",
             [](const Simulated::Draw& draw) {
                 return draw.seed == 1 ? draw.setting.at("budget.cost") / 2 : 1e5;
             },
             {{{"budget.cost", 10}}, {{"budget.cost", 4}}})
        .report();
    EXPECT_THAT(lucky.file("tables/sensitivity-ga.md"), testing::HasSubstr("| quality |"));
}

TEST(Sensitivity, ALabelMayMixSettingsWithAndWithoutWeights) {
    Simulated job({"s"}, 6);
    EXPECT_EQ(job.add("w", around(9)).add("w", around(5), simplex(1)).report("{}", {}).warnings,
              "");
    EXPECT_EQ(job.table("settings-w-cost").size(), 4U);
}

TEST(Sensitivity, MainEffectsInteractionsAndOneAtATime) {
    std::vector<Setting> grid;
    for (const double x : {-1, 1}) {
        for (const double y : {-1, 1}) {
            for (const double idle : {1, 2, 3})
                grid.push_back({{"param.x", x}, {"param.y", y}, {"param.idle", idle}});
        }
    }
    Simulated job({"s"}, 20);
    job.results.metrics[0].kind = Metric::Kind::real;
    job.results.defaults = {{"m", {{"param.y", std::vector{1.0}}}}};
    job.add(
           "g",
           [](const Simulated::Draw& draw) {
               return 10 + draw.setting.at("param.x") * (2 + draw.setting.at("param.y")) +
                      rerolled(draw) / 10;
           },
           grid)
        .report();
    const auto effect = [&](const char* factor) {
        return job.row("sensitivity-g", {{"metric", "cost"}, {"factor", factor}});
    };
    EXPECT_NEAR(number_in(effect("x"), "share"), 0.8, 0.01);
    EXPECT_NEAR(number_in(effect("x × y"), "share"), 0.2, 0.01);
    EXPECT_EQ(effect("idle").at("finding"), "no detectable difference");
    const Line level = job.row("levels-g", {{"metric", "cost"}, {"factor", "x"}, {"level", "1"}});
    EXPECT_NEAR(number_in(level, "others at their reference"), 13.05, 0.03);
    EXPECT_NEAR(number_in(level, "averaged over the others"), 12.05, 0.03);
}

TEST(Sensitivity, EqualSettingsRarelyMatter) {
    constexpr int trials = 100;
    int false_findings = 0;
    for (int trial = 0; trial < trials; ++trial) {
        Simulated job({"s", "t"}, 12);
        job.results.name = std::to_string(trial);
        job.add(
            "w", [](const Simulated::Draw& draw) { return -std::log(rerolled(draw)); }, simplex(3));
        if (job.report("{'metrics': 'cost'}").terminal.find("matters") != std::string::npos)
            ++false_findings;
    }
    EXPECT_LE(false_findings, 0.05 * trials);
}

/// cost = 2x + y + noise, so x explains four fifths of the variance and y one fifth.
void run_design(Simulated& job, SampledDesign::Kind kind) {
    const std::vector<std::string> factors{"idle", "x", "y"};
    std::vector<Setting> points;
    Random random(1);
    for (int block = 0; block < 600; ++block) {
        for (int i = 0; i < 2; ++i)
            points.push_back({{"param.idle", random.unit()},
                              {"param.x", random.unit()},
                              {"param.y", random.unit()}});
        const std::size_t a = points.size() - 2;
        for (const std::string& factor : factors) {
            if (kind != SampledDesign::Kind::sobol) break;
            points.push_back(points[a]);
            points.back()["param." + factor] = points[a + 1]["param." + factor];
        }
    }
    SampledDesign& design = job.results.designs.emplace_back(SampledDesign{kind, "d", factors});
    for (const std::string& factor : factors) {
        std::vector<double> values(points.size());
        std::ranges::transform(points, values.begin(),
                               [&](Setting& p) { return p["param." + factor]; });
        design.points.push_back({"param." + factor, values});
    }
    job.add(
           "d",
           [](const Simulated::Draw& draw) {
               return 1 + 2 * draw.setting.at("param.x") + draw.setting.at("param.y") +
                      rerolled(draw) / 10;
           },
           points)
        .report("{'metrics': 'cost'}");
}

TEST(Sensitivity, SampledDesignsGiveIndicesWithIntervals) {
    for (const auto kind : {SampledDesign::Kind::sobol, SampledDesign::Kind::latin_hypercube}) {
        Simulated job({"s"}, 4);
        run_design(job, kind);
        for (const auto& [factor, share] :
             std::map<std::string, double>{{"x", 0.8}, {"y", 0.2}, {"idle", 0}}) {
            const Line line = job.row("indices-d", {{"factor", factor}});
            EXPECT_LE(number_in(line, "first order low"), share + 0.01) << factor;
            EXPECT_GE(number_in(line, "first order high"), share - 0.01) << factor;
            EXPECT_LT(number_in(line, "first order high") - number_in(line, "first order low"),
                      0.25);
            EXPECT_EQ(line.at("finding"), share > 0 ? "matters" : "no detectable difference");
            if (kind != SampledDesign::Kind::sobol) continue;
            EXPECT_NEAR(number_in(line, "total"), share, 0.08);
        }
    }
}

TEST(Sensitivity, IndicesShowAMetricThatVaries) {
    Simulated job({"s"}, 4);
    run_design(job, SampledDesign::Kind::sobol);
    const std::string terminal = job.report("{'metrics': ['size', 'cost']}").terminal;
    EXPECT_THAT(terminal.substr(terminal.find("Sobol indices")),
                testing::ContainsRegex("\ncost +s +idle"));
}

TEST(Correlations, AreOfSubjectMeans) {
    Simulated job({"a", "bb", "ccc", "dddd"}, 2);
    job.add("m", [](const Simulated::Draw& draw) {
        return std::pow(draw.subject.size(), 2) + draw.seed;
    });
    job.report("{'correlations': {'x': 'size', 'y': 'cost'}}");
    EXPECT_EQ(job.row("correlations", {}).at("Spearman"), "1");
    EXPECT_DOUBLE_EQ(number_in(job.row("correlations", {}), "Spearman p"), 2.0 / 24);
    EXPECT_NEAR(number_in(job.row("correlations", {}), "Pearson"), 25 / std::sqrt(5.0 * 129),
                1e-12);
}

}  // namespace
}  // namespace sbstlab::report
