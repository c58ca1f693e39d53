#include "spec/sweep.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "core/random.hpp"
#include "core/text.hpp"
#include "spec/design.hpp"
#include "spec/document.hpp"
#include "spec/sources.hpp"

namespace sbstlab {
namespace {

using testing::ElementsAre;

const Parameter real_x{"x", Parameter::Kind::real, 0.0, "", -1e6, 1e6};
const Parameter real_y{"y", Parameter::Kind::real, 0.0, "", -1e6, 1e6};
const Parameter whole_n{"n", Parameter::Kind::integer, std::int64_t{0}, "", 0, 1e6};
const Parameter mixture{"w", Parameter::Kind::weights, std::vector{1.0, 0.0, 0.0}, "", 0,
                        1,   {"a", "b", "c"}};

template <class Held>
std::vector<Held> sweep_of(const Parameter& parameter, const std::string& text) {
    std::vector<Held> values;
    for (const auto& value : read_sweep(parameter, parse_document(text, "a.yaml"))) {
        values.push_back(std::get<Held>(value));
    }
    return values;
}

std::vector<std::vector<double>> design_columns(const std::string& text) {
    std::vector<std::vector<double>> columns;
    const Value design = parse_document(text, "a.yaml");
    for (const auto& column : read_design({real_x, real_y, whole_n, mixture}, design).points) {
        columns.push_back(std::get<std::vector<double>>(column.cells));
    }
    return columns;
}

std::size_t strata_hit(const std::vector<double>& cells, double strata) {
    std::set<int> hit;
    for (const double cell : cells) hit.insert(static_cast<int>(cell * strata));
    return hit.size();
}

TEST(Sweep, ReadsRanges) {
    EXPECT_THAT(sweep_of<double>(real_x, "{from: 0, to: 1, step: 0.3}"),
                ElementsAre(0, .3, .6, .9));
    EXPECT_THAT(sweep_of<double>(real_x, "[7, {from: 1, to: 0, count: 3}]"),
                ElementsAre(7, 1, .5, 0));
    EXPECT_THAT(sweep_of<double>(real_x, "{from: 1e-3, to: 1, count: 4, scale: log}"),
                ElementsAre(0.001, 0.01, 0.1, 1));
    EXPECT_THAT(sweep_of<std::int64_t>(whole_n, "{from: 1, to: 4, count: 9, scale: log}"),
                ElementsAre(1, 2, 3, 4));
}

TEST(Sweep, RangesGiveTheNumbersThatAUserWouldType) {
    Random random(1);
    for (int trial = 0; trial < 500; ++trial) {
        const auto from = static_cast<std::int64_t>(random.below(400)) - 200;
        const auto step = static_cast<std::int64_t>(1 + random.below(30));
        const auto count = static_cast<std::int64_t>(1 + random.below(40));
        const auto typed = [digits = random.below(5)](std::int64_t units) {
            return fmt::format("{}e-{}", units, digits);
        };
        std::vector<double> expected(count);
        for (int i = 0; i < count; ++i) expected[i] = *parse_real(typed(from + i * step));
        const std::int64_t to = from + (count - 1) * step + random.below(step);
        const auto range =
            fmt::format("{{from: {}, to: {}, step: {}}}", typed(from), typed(to), typed(step));
        ASSERT_EQ(sweep_of<double>(real_x, range), expected) << range;
    }
}

TEST(Sweep, SimplexEqualsAFilteredCube) {
    std::vector<std::vector<double>> expected;
    for (int a = 4; a <= 10; ++a) {
        for (int b = 0; b <= 20; ++b) {
            if (const int c = 20 - a - b; c >= 2 && c <= 6) {
                const auto typed = [](int i) { return *parse_real(fmt::format("{}e-2", 5 * i)); };
                expected.push_back({typed(a), typed(b), typed(c)});
            }
        }
    }
    using Point = std::vector<double>;
    EXPECT_EQ(sweep_of<Point>(mixture, "{simplex: 0.05, a: [0.2, 0.5], c: [0.07, 0.3]}"), expected);
    EXPECT_EQ(sweep_of<Point>(mixture, "{simplex: 0.1}").size(), 66);
}

TEST(Sweep, RefusesWhatGivesNoPointsOrTooMany) {
    for (const char* text :
         {"[]", "{from: 0, to: 1}", "{from: 0, to: 1, step: 0}", "{from: 0, to: 1, step: 1e-9}",
          "{from: 0, to: 2e6, count: 2}", "{from: 0, to: 1, count: 2, scale: log}", "[[1]]"}) {
        EXPECT_THROW(sweep_of<double>(real_x, text), InputError) << text;
    }
    for (const char* text :
         {"{simplex: 0.3}", "{simplex: 0.1, a: 0.6, b: 0.6}", "[0.2, 0.3, 0.5]"}) {
        EXPECT_THROW(read_sweep(mixture, parse_document(text, "a.yaml")), InputError) << text;
    }
}

TEST(Design, LatinHypercubeHitsEveryStratumOnce) {
    const auto columns = design_columns(
        "{kind: latin-hypercube, points: 50, vary: {x: {from: 0, to: 1}, n: {from: 1, to: 5}, "
        "w: simplex}}");
    EXPECT_EQ(strata_hit(columns[0], 50), 50);
    for (const double n : {1, 2, 3, 4, 5}) EXPECT_EQ(std::ranges::count(columns[1], n), 10);
    for (int row = 0; row < 50; ++row) {
        EXPECT_NEAR(columns[2][row] + columns[3][row] + columns[4][row], 1, 1e-12);
    }
}

TEST(Design, SobolComesInSaltellisBlocks) {
    const auto columns = design_columns(
        "{kind: sobol, points: 64, vary: {y: {from: 0, to: 1}, x: {from: 0, to: 1}}}");
    const auto& x = columns[0];
    const auto& y = columns[1];
    ASSERT_EQ(x.size(), 64 * 4);
    std::vector<double> of_b;
    std::set<std::pair<int, int>> squares_of_a;
    for (std::size_t a = 0; a < x.size(); a += 4) {
        EXPECT_EQ(std::pair(x[a + 2], y[a + 2]), std::pair(x[a + 1], y[a]));
        EXPECT_EQ(std::pair(x[a + 3], y[a + 3]), std::pair(x[a], y[a + 1]));
        of_b.push_back(y[a + 1]);
        squares_of_a.emplace(x[a] * 8, y[a] * 8);
    }
    EXPECT_EQ(strata_hit(of_b, 64), 64);
    EXPECT_EQ(squares_of_a.size(), 64);
}

TEST(CodeDigest, CoversTheMethodAndItsLayersOnly) {
    const Study study{.layers = {"one"}};
    const Method method{.source = "/any/checkout/src/one/methods/own.cpp"};
    EXPECT_THROW(code_digest(study, method), std::logic_error);
    const SourceRegistration own{"", {{"src/one/methods/own.cpp", "1"}}};
    Digest before = code_digest(study, method);
    EXPECT_EQ(before, code_digest(study, {.source = "../src/one/methods/own.cpp"}));

    const SourceRegistration others{
        "", {{"src/one/methods/other.cpp", "2"}, {"src/one_more/a.c", "3"}}};
    EXPECT_EQ(before, code_digest(study, method));
    for (const char* path : {"src/one/probe.c", "src/one/methods/shared.hpp", "src/core/a.hpp"}) {
        const SourceRegistration shared{"", {{path, "4"}}};
        EXPECT_NE(std::exchange(before, code_digest(study, method)), code_digest(study, method));
    }
}

}  // namespace
}  // namespace sbstlab
