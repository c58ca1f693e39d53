#include <gmock/gmock.h>

#include <cmath>

#include "simulated.hpp"

namespace sbstlab::report {
namespace {

/// On s and t, "new" costs half as much as "old". On u it costs twice as much.
class Claims : public testing::Test {
protected:
    Claims() {
        job.add("old", [](const Simulated::Draw& draw) { return 100 + draw.random.unit(); });
        job.add("twin", [](const Simulated::Draw& draw) { return 100 + draw.random.unit(); });
        job.add("new", [](const Simulated::Draw& draw) {
            return (draw.subject == "u" ? 200 : 50) + draw.random.unit();
        });
    }

    std::string verdict(const std::string& keys, const std::string& beside = "") {
        outcome =
            job.report("{" + beside + "'claims': {'name': 'c', 'metric': 'cost', " + keys + "}}");
        return job.row("claims", {}).at("verdict");
    }

    Simulated job{{"s", "t", "u"}, 20};
    Outcome outcome;
};

TEST_F(Claims, Orderings) {
    EXPECT_EQ(verdict("'order': ['new', 'old'], 'where': {'subject': ['s', 't']}"), "reproduced");
    EXPECT_EQ(outcome.unmet_claims, 0U);
    EXPECT_EQ(verdict("'order': ['new', 'old']"), "contradicted");
    EXPECT_EQ(job.row("claims", {}).at("weakest case subject"), "u");
    EXPECT_EQ(outcome.unmet_claims, 1U);
    EXPECT_EQ(verdict("'better': 'new', 'than': ['old', 'twin'], 'at_least': 2"), "reproduced");
    EXPECT_EQ(verdict("'order': ['twin', 'old'], 'expect': 'inconclusive'"), "inconclusive");
    EXPECT_EQ(outcome.unmet_claims, 0U);
    EXPECT_GT(std::stod(job.row("claims", {}).at("weakest case detectable")), 0.75);
}

TEST_F(Claims, ValuesAndGains) {
    EXPECT_EQ(verdict("'of': 'old', 'value': 100, 'tolerance': 1"), "reproduced");
    EXPECT_EQ(verdict("'of': 'old', 'value': 98, 'tolerance': 1"), "contradicted");
    EXPECT_EQ(verdict("'of': 'old', 'value': 100.5, 'tolerance': 0.01"), "inconclusive");
    const std::string gain = "'of': 'new', 'over': 'old', 'where': {'subject': 's'}, ";
    EXPECT_EQ(verdict(gain + "'gain': 50, 'tolerance': 1"), "reproduced");
    EXPECT_EQ(verdict(gain + "'gain': 0.5, 'tolerance': 0.01, 'relative': true"), "reproduced");
    EXPECT_EQ(verdict(gain + "'gain': 0.3, 'tolerance': 0.01, 'relative': true"), "contradicted");
}

TEST_F(Claims, ACappedCostIsOnlyALowerBound) {
    const auto slow = [](const Simulated::Draw& draw) { return draw.seed % 2 == 0 ? 900 : 60; };
    job.add("stopped", slow, {{{"budget.cost", 60.5}}}).add("free", slow);
    const std::string mean = "'of': 'stopped', 'tolerance': 1, 'value': ";
    EXPECT_EQ(verdict(mean + "60"), "inconclusive");
    EXPECT_EQ(verdict(mean + "480"), "inconclusive");
    EXPECT_EQ(verdict(mean + "50"), "contradicted");
    EXPECT_EQ(verdict(mean + "60, 'at_cap': true"), "reproduced");
    EXPECT_EQ(verdict(mean + "480, 'at_cap': true"), "contradicted");

    // The two are one method, so the only gain is that of the smaller budget.
    for (const std::string cap : {"'at_cap': true, ", "'at_cap': false, "}) {
        const std::string gain = cap + "'of': 'stopped', 'over': 'free', ";
        EXPECT_EQ(verdict(gain + "'gain': 420, 'tolerance': 400"), "inconclusive");
        EXPECT_EQ(verdict(gain + "'gain': 0, 'tolerance': 1"), "inconclusive");
        EXPECT_EQ(verdict(gain + "'gain': 2000, 'tolerance': 1"), "contradicted");
        EXPECT_EQ(verdict(gain + "'exceeds': {'of': 'free', 'over': 'free'}"), "inconclusive");
    }
    EXPECT_EQ(verdict("'order': ['stopped', 'free'], 'spread': true"), "inconclusive");
}

TEST_F(Claims, EqualCapsMayBeCountedAsThePapersDo) {
    const auto capped = [](double cost) {
        return [cost](const Simulated::Draw& draw) { return draw.seed == 1 ? 999 : cost; };
    };
    job.add("a", capped(40), {{{"budget.cost", 100}}})
        .add("b", capped(80), {{{"budget.cost", 100}}});
    const std::string gain = "'of': 'a', 'over': 'b', 'gain': 38, 'tolerance': 6";
    EXPECT_EQ(verdict(gain), "inconclusive");
    EXPECT_EQ(verdict(gain + ", 'at_cap': true"), "reproduced");
    EXPECT_DOUBLE_EQ(std::stod(job.row("claims", {}).at("weakest case measured")), 40 * 19 / 20.0);
}

TEST_F(Claims, OneGainExceedsAnother) {
    job.add("newer", [](const Simulated::Draw& draw) {
        return (draw.subject == "u" ? 190 : 20) + draw.random.unit();
    });
    const std::string second = "'of': 'newer', 'over': 'new', ";
    const std::string first = "'exceeds': {'of': 'new', 'over': 'old'}, ";
    const std::string on_s = "'where': {'subject': 's'}";
    // 30 against 50, but three fifths against a half.
    EXPECT_EQ(verdict(second + first + on_s), "contradicted");
    EXPECT_EQ(verdict(second + first + on_s + ", 'relative': true"), "reproduced");
    // (30 + 30 + 10) / 3 against (50 + 50 - 100) / 3.
    EXPECT_EQ(verdict(second + first + "'by': 'all'", "'substitutes': true, "), "reproduced");
    EXPECT_NEAR(std::stod(job.row("claims", {}).at("weakest case measured low")), 23.3, 0.5);
    EXPECT_EQ(verdict("'of': 'new', 'over': 'twin', " + first + on_s), "inconclusive");
}

TEST_F(Claims, TheSignOfACorrelation) {
    job.on({"a", "bb", "ccc", "dddd", "eeeee", "ffffff"})
        .add("grows",
             [](const Simulated::Draw& draw) { return std::pow(10, draw.subject.size()); });
    EXPECT_EQ(verdict("'of': 'grows', 'rises_with': 'size', 'falls_with': 'quality'"),
              "reproduced");
    // Two of the 720 orders are as extreme, and there are two checks.
    EXPECT_DOUBLE_EQ(std::stod(job.row("claim-checks", {{"amount", "1"}}).at("Holm p")), 4 / 720.0);
    EXPECT_EQ(verdict("'of': 'grows', 'falls_with': 'size'"), "contradicted");
    EXPECT_EQ(verdict("'of': 'grows', 'rises_with': 'size', 'coefficient': 'pearson'"),
              "inconclusive");
    EXPECT_EQ(
        verdict("'of': 'grows', 'rises_with': 'size', 'where': {'subject': ['a', 'bb', 'ccc']}"),
        "inconclusive");
}

TEST_F(Claims, SubstitutesAreJudgedOnOrderOnly) {
    const std::string substitutes = "'substitutes': ['s'], ";
    const std::string on_s = "'where': {'subject': 's'}, 'of': 'new', 'tolerance': 1, ";
    EXPECT_EQ(verdict(on_s + "'value': 3", substitutes), "inconclusive");
    EXPECT_EQ(job.row("claims", {}).at("holds on"), "not judged");
    EXPECT_EQ(outcome.unmet_claims, 0U);
    EXPECT_THAT(outcome.terminal, testing::HasSubstr("substitute"));
    EXPECT_EQ(verdict(on_s + "'gain': 3, 'over': 'old'", substitutes), "reproduced");
    EXPECT_EQ(verdict(on_s + "'gain': -3, 'over': 'old'", substitutes), "contradicted");
    EXPECT_EQ(verdict(on_s + "'gain': 3, 'over': 'old'", "'substitutes': ['t'], "), "contradicted");
}

TEST_F(Claims, TheDefaultReadingDecidesAndTheOthersAreShown) {
    job.add("doubtful",
            [](const Simulated::Draw& draw) {
                return draw.setting.at("param.sign") * 100 + draw.random.unit();
            },
            {{{"param.sign", 0}}, {{"param.sign", 2}}});
    EXPECT_EQ(verdict("'order': ['doubtful', 'old']"), "inconclusive");
    EXPECT_EQ(job.row("claims", {}).at("remark"), "doubtful was not run under the default reading");
    job.results.defaults = {{"m", {{"param.sign", std::vector{2.0}}}}};
    EXPECT_EQ(verdict("'order': ['doubtful', 'old']"), "contradicted");
    EXPECT_EQ(job.row("claim-readings", {{"reading", "sign=0"}}).at("verdict"), "reproduced");
    EXPECT_THAT(outcome.terminal, testing::HasSubstr("holds under 1 of 2 readings: sign=0"));
}

TEST_F(Claims, ARangeOfBestWeights) {
    job.add(
        "w",
        [](const Simulated::Draw& draw) {
            return 9 * std::abs(draw.setting.at("param.weights.a") - 0.4) + draw.random.unit();
        },
        simplex(5));
    EXPECT_EQ(verdict("'of': 'w', 'best': {'weights': {'a': [0.3, 0.5]}}"), "reproduced");
    EXPECT_EQ(verdict("'of': 'w', 'best': {'weights': {'a': [0.7, 1]}}"), "contradicted");
    EXPECT_EQ(verdict("'of': 'w', 'best': {'weights': {'b': [0.1, 0.3]}}"), "inconclusive");
    EXPECT_EQ(verdict("'of': 'w', 'best': {'weights': {'a': [0.45, 0.5]}}"), "inconclusive");
    EXPECT_EQ(job.row("claims", {}).at("remark"), "no setting lies inside the range");
}

}  // namespace
}  // namespace sbstlab::report
