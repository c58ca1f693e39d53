#include "report/sections/contrasts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace sbstlab::report {
namespace {

constexpr std::array all_tests{Test::mann_whitney, Test::log_rank, Test::welch, Test::z,
                               Test::pooled_z};

struct TestWords {
    const char* name;
    const char* statistic;
};

TestWords words_of(Test test) {
    constexpr std::array<TestWords, 5> words{{{"Mann-Whitney", "U"},
                                              {"log-rank", "log-rank z"},
                                              {"Welch", "t"},
                                              {"Z", "Z"},
                                              {"pooled Z", "pooled Z"}}};
    return words.at(static_cast<std::size_t>(test));
}

/// Papers on test generation print Z for the cost of a search, so it stands beside ours there.
std::vector<Test> shown_tests(const Metric& metric, const Rules& rules) {
    if (!rules.tests.empty()) return rules.tests;
    if (metric.censored_unless.empty()) return {Test::mann_whitney};
    return {Test::mann_whitney, Test::z};
}

/// The papers' one-sided rule. They use 1.96, which is the 2.5% level, and call it 5%.
Cell z_rule_cell(double z, const Metric& metric) {
    if (std::isnan(z) || metric.better == Metric::Better::neither) return word_cell(no_number);
    const double lead = -as_cost(metric, z);
    return word_cell(lead >= 1.96 ? "both" : lead >= 1.645 ? "1.645 only" : "neither");
}

std::vector<Column> test_columns(const Metric& metric, const Rules& rules) {
    const std::vector<Test> shown = shown_tests(metric, rules);
    std::vector<Column> columns{{"n", Reach::page},
                                {"baseline n", Reach::csv},
                                {"mean", Reach::page},
                                {"baseline mean", Reach::page},
                                {"A12", Reach::terminal, true},
                                {"p"},
                                {adjusted_heading(rules)},
                                {"finding"}};
    for (const Test test : all_tests) {
        const bool is_z = test == Test::z || test == Test::pooled_z;
        const Reach reach = std::ranges::count(shown, test) > 0 ? Reach::terminal : Reach::csv;
        columns.push_back({words_of(test).statistic, is_z ? reach : Reach::csv});
        columns.push_back({words_of(test).name + std::string(" p"),
                           is_z || test == shown[0] ? Reach::csv : reach});
        if (is_z) columns.push_back({words_of(test).name + std::string(" passes"), reach});
    }
    return columns;
}

std::vector<Cell> test_cells(const Contrast& contrast, const Metric& metric) {
    const Comparison& result = contrast.result;
    std::vector<Cell> cells = contrast.keys;
    cells.reserve(cells.size() + 20);
    cells.insert(cells.end(),
                 {count_cell(result.size), count_cell(result.baseline_size),
                  statistic_cell(*contrast.own, Statistic::mean),
                  statistic_cell(*contrast.baseline, Statistic::mean), ratio_cell(result.a12),
                  p_cell(result.p), p_cell(result.adjusted_p), finding_cell(result, metric)});
    for (const Test test : all_tests) {
        const stats::TestResult& outcome = result.result(test);
        cells.insert(cells.end(), {ratio_cell(outcome.statistic), p_cell(outcome.p)});
        if (test != Test::z && test != Test::pooled_z) continue;
        cells[cells.size() - 2].capped =
            !std::isnan(outcome.statistic) &&
            !(contrast.own->capped.empty() && contrast.baseline->capped.empty());
        cells.push_back(z_rule_cell(outcome.statistic, metric));
    }
    return cells;
}

}  // namespace

void run_tests(std::vector<Contrast>& contrasts, const Metric& metric, const Rules& rules) {
    in_parallel(contrasts.size(), [&](std::size_t i) {
        contrasts[i].result = compare(*contrasts[i].own, *contrasts[i].baseline, metric, rules);
    });
    std::map<std::string, std::vector<Comparison*>> families;
    for (Contrast& contrast : contrasts)
        families[rules.by_subject ? contrast.subject : ""].push_back(&contrast.result);
    for (const auto& [subject, family] : families) decide(family, rules);
}

Table tests_table(const std::vector<std::string>& key_headings,
                  const std::vector<Contrast>& contrasts, const Metric& metric,
                  const Rules& rules) {
    Table table{.keys = key_headings.size()};
    for (const std::string& heading : key_headings) table.columns.push_back({heading});
    std::ranges::copy(test_columns(metric, rules), std::back_inserter(table.columns));
    table.rows.resize(contrasts.size());
    in_parallel(contrasts.size(),
                [&](std::size_t i) { table.rows[i] = {test_cells(contrasts[i], metric)}; });

    const std::vector<Test> shown = shown_tests(metric, rules);
    table.notes.push_back(fmt::format(
        "A12: the chance of a higher value than the baseline's, with its {} interval. p: {}, "
        "two-sided{}.",
        percent_text(1 - rules.alpha),
        metric.kind == Metric::Kind::flag ? "Fisher's exact test" : words_of(shown[0]).name,
        rules.adjustment == stats::Adjustment::none ? ""
        : rules.by_subject                          ? ", then adjusted within each subject"
                                                    : ", then adjusted over this table"));
    if (std::ranges::count(shown, Test::z) + std::ranges::count(shown, Test::pooled_z) > 0) {
        table.notes.emplace_back(
            "Z: the papers' one-sided test that the mean is better, unadjusted, at the thresholds "
            "1.645 (5%) and 1.96 (2.5%).");
    }
    return table;
}

Cell finding_cell(const Comparison& comparison, const Metric& metric) {
    constexpr std::array tones{Tone::bad, Tone::plain, Tone::good};
    return word_cell(comparison.words(metric), comparison.significant()
                                                   ? tones.at(comparison.merit(metric) + 1)
                                                   : Tone::faint);
}

void mark(Cell& cell, const Comparison& comparison, const Metric& metric) {
    const int merit = comparison.merit(metric);
    if (merit == 0) return;
    cell.mark = merit > 0 ? "+" : "−";
    cell.tone = merit > 0 ? Tone::good : Tone::bad;
}

std::string criterion(const Rules& rules) {
    return fmt::format("{}, {} ≤ {}",
                       words_of(rules.tests.empty() ? Test::mann_whitney : rules.tests[0]).name,
                       adjusted_heading(rules), rules.alpha);
}

std::string adjusted_heading(const Rules& rules) {
    constexpr std::array headings{"Holm p", "BH p", "unadjusted p"};
    return headings.at(static_cast<std::size_t>(rules.adjustment));
}

std::string with_direction(const Metric& metric) {
    constexpr std::array directions{"", " (higher is better)", " (lower is better)"};
    return metric.name + directions.at(static_cast<std::size_t>(metric.better));
}

Cell statistic_cell(const Measured& measured, Statistic statistic) {
    return number_cell(statistic_of(measured.sample, statistic), !measured.capped.empty());
}

Cell key_cell(const Factor& factor, std::size_t row) {
    return {factor.text(row).empty() ? no_number : factor.text(row), {factor.number(row)}};
}

}  // namespace sbstlab::report
