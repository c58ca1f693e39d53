// reference.json holds values from SciPy and statsmodels, cross-checked in R.
#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <numbers>

#include "stats/adjustment.hpp"
#include "stats/correlation.hpp"
#include "stats/indices.hpp"
#include "stats/means.hpp"
#include "stats/outcomes.hpp"
#include "stats/rank_tests.hpp"

namespace sbstlab::stats {
namespace {

using nlohmann::json;
using Numbers = std::vector<double>;

json as_json(const TestResult& result) {
    return {{"statistic", result.statistic}, {"p", result.p}, {"df", result.degrees}};
}

RankOptions options_in(const json& options) {
    const std::map<std::string, Alternative> alternatives{{"two-sided", Alternative::two_sided},
                                                          {"larger", Alternative::greater},
                                                          {"greater", Alternative::greater},
                                                          {"smaller", Alternative::less}};
    return {alternatives.at(options.value("alternative", "two-sided")),
            options.value("method", "exact") == "exact",
            options.value("use_continuity", options.value("correction", true))};
}

json two_samples(const std::string& test, Numbers x, const Numbers& y, const json& given) {
    const RankOptions options = options_in(given);
    if (test == "a12") return {{"a12", a12(Sample(x), Sample(y), 0.05).value}};
    if (test == "mann_whitney") return as_json(mann_whitney(Sample(x), Sample(y), options));
    if (test == "welch_t") return as_json(welch_test(Sample(x), Sample(y), options.alternative));
    if (test == "pearson") return as_json(pearson(x, y));
    if (test == "spearman") return as_json(spearman(x, y, false));
    if (test == "z") {
        const auto run = given["usevar"] == "pooled" ? pooled_z_test : z_test;
        return as_json(run(Sample(x), Sample(y), options.alternative));
    }
    EXPECT_EQ(test, "wilcoxon_signed_rank");
    for (std::size_t i = 0; i < x.size(); ++i) x[i] -= y[i];
    const bool pratt = given.value("zero_method", "") == "pratt";
    return as_json(signed_rank(x, pratt ? Zeros::pratt : Zeros::wilcoxon, options));
}

json survival(const json& input) {
    Numbers times[2][2];
    for (std::size_t i = 0; i < input["time"].size(); ++i) {
        times[input["group"][i].get<int>()][input["event"][i].get<int>()].push_back(
            input["time"][i]);
    }
    const TestResult result = log_rank({Sample(times[0][1]), Sample(times[0][0])},
                                       {Sample(times[1][1]), Sample(times[1][0])});
    return {{"statistic", result.statistic * result.statistic}, {"p", result.p}};
}

/// On a Kronecker sequence, which fills the six dimensions of A and B evenly.
json ishigami(double a, double b) {
    const auto coordinate = [](int point, int dimension) {
        const double step = std::sqrt(std::array{2, 3, 5, 7, 11, 13}[dimension]);
        return std::numbers::pi * (2 * std::fmod(point * step, 1) - 1);
    };
    Numbers outcomes;
    for (int point = 1; point <= 1 << 16; ++point) {
        for (const int from_b : {0, 7, 1, 2, 4}) {
            const auto x = [&](int i) { return coordinate(point, i + 3 * (from_b >> i & 1)); };
            outcomes.push_back(std::sin(x(0)) * (1 + b * std::pow(x(2), 4)) +
                               a * std::pow(std::sin(x(1)), 2));
        }
    }
    json result{{"variance", Sample(outcomes).variance()}};
    const auto indices = sobol_indices(outcomes, 3, 0.05);
    for (const SobolIndices& index : indices) {
        result["first"].push_back(index.first.value);
        result["total"].push_back(index.total.value);
    }
    // The only interaction is that of the first and third factors.
    result["second_13"] = indices[2].total.value - indices[2].first.value;
    return result;
}

json compute(const std::string& test, const json& input, const json& options) {
    if (input.contains("x")) return two_samples(test, input["x"], input["y"], options);
    if (test == "kruskal_wallis") return as_json(kruskal_wallis(input["groups"]));
    if (test == "friedman") return as_json(friedman(input["blocks"]).test);
    if (test == "log_rank") return survival(input);
    if (test == "sobol") return ishigami(input["a"], input["b"]);
    if (test == "holm") return {{"adjusted", adjust(input["p"], Adjustment::holm)}};
    if (test == "benjamini_hochberg") {
        return {{"adjusted", adjust(input["p"], Adjustment::benjamini_hochberg)}};
    }
    if (test == "nemenyi") {
        return {{"critical_difference",
                 critical_difference(input["methods"], input["subjects"], options["alpha"])}};
    }
    EXPECT_EQ(test, "fisher_exact");
    const Successes x{input["table"][0][0], input["table"][0][1]};
    const Successes y{input["table"][1][0], input["table"][1][1]};
    const TestResult result = fisher_exact(x, y, options_in(options).alternative);
    return {{"p", result.p},
            {"sample_odds_ratio", result.statistic},
            {"odds_ratio_plus_half", odds_ratio(x, y)}};
}

TEST(Reference, EveryCaseAgrees) {
    const json file = json::parse(std::ifstream(SBSTLAB_SOURCE "/tests/stats/reference.json"));
    ASSERT_EQ(file["cases"].size(), 29U);
    for (const json& example : file["cases"]) {
        const json actual =
            compute(example["test"], example["input"], example["options"]).flatten();
        const json expected = example["expected"].flatten();
        for (const auto& [key, value] : expected.items()) {
            SCOPED_TRACE(example["id"].get<std::string>() + key);
            if (value == "inf") {
                EXPECT_EQ(actual.at(key).get<double>(), HUGE_VAL);
                continue;
            }
            const double relative = example.value("rel_tol", file["rel_tol"].get<double>());
            EXPECT_NEAR(actual.at(key).get<double>(), value.get<double>(),
                        example.value("abs_tol", relative * std::abs(value.get<double>())));
        }
    }
}

}  // namespace
}  // namespace sbstlab::stats
