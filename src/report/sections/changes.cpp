#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/output/sheet.hpp"
#include "report/sections/contrasts.hpp"
#include "report/sections/sections.hpp"

namespace sbstlab::report {
namespace {

/// The runs of one subject and setting in both folders.
struct Match {
    RowSpan own;
    RowSpan other;
};

/// By label and all parameters, or else by name, as when a parameter was changed under one label.
std::vector<Match> match_settings(const Runs& runs, const Groups& own, const Runs& other_runs,
                                  const Groups& other) {
    using Key = std::pair<std::string, std::string>;
    const auto by_name = [](const Runs& in, std::size_t row) {
        return Key(in.subject().text(row), in.setting().text(row));
    };
    const auto by_values = [](const Runs& in, std::size_t row) {
        Factors sorted = in.parameters();
        std::ranges::sort(sorted, {}, &Factor::name);
        return Key(in.subject().text(row), in.label().text(row) + '\n' + describe(sorted, row));
    };
    std::map<Key, RowSpan> known;
    for (std::size_t i = 0; i < other.size(); ++i) {
        known[by_name(other_runs, other[i][0])] = known[by_values(other_runs, other[i][0])] =
            other[i];
    }
    std::vector<Match> matches;
    for (std::size_t i = 0; i < own.size(); ++i) {
        auto found = known.find(by_values(runs, own[i][0]));
        if (found == known.end()) found = known.find(by_name(runs, own[i][0]));
        if (found != known.end()) matches.push_back({own[i], found->second});
    }
    return matches;
}

Table changes_table(const Inquiry& inquiry, const Runs& other, const std::vector<Match>& matches,
                    const Metric& metric, std::string& finding) {
    const Runs& runs = inquiry.runs;
    Rules rules = inquiry.analysis.rules;
    if (rules.tests.empty()) rules.tests = {Test::mann_whitney};
    std::vector<Measured> measured(2 * matches.size());
    std::vector<Contrast> contrasts(matches.size());
    in_parallel(matches.size(), [&](std::size_t i) {
        measured[2 * i] = Gauge(runs, metric).measure(matches[i].own);
        measured[2 * i + 1] = Gauge(other, metric).measure(matches[i].other);
        const std::uint32_t row = matches[i].own[0];
        contrasts[i] = {runs.subject().text(row),
                        {key_cell(runs.subject(), row), key_cell(runs.setting(), row)},
                        &measured[2 * i],
                        &measured[2 * i + 1]};
    });
    run_tests(contrasts, metric, rules);
    Table table = tests_table({"subject", "method"}, contrasts, metric, rules);
    std::map<std::string, std::size_t> tally;
    for (std::size_t i = 0; i < contrasts.size(); ++i) {
        const stats::Sample& own = contrasts[i].own->sample;
        const bool same = !own.empty() &&
                          std::ranges::equal(own.sorted(), contrasts[i].baseline->sample.sorted());
        const Cell cell = finding_cell(contrasts[i].result, metric);
        ++tally[same ? "the same values" : cell.text];
        if (cell.tone == Tone::faint) table.rows[i].reach = Reach::page;
    }
    for (const auto& [words, count] : tally)
        finding += fmt::format(" {} in {};", words, fmt::group_digits(count));
    finding.back() = '.';
    for (Column& column : table.columns) {
        if (column.heading.ends_with("mean")) column.reach = Reach::terminal;
    }
    return table;
}

}  // namespace

void add_changes(const Inquiry& inquiry, const Runs& other, const std::string& other_name,
                 Document& document) {
    const Runs& runs = inquiry.runs;
    const Groups own(inquiry.rows, {&runs.subject(), &runs.setting()});
    const Groups theirs(inquiry.analysis.where.filter(other, other.all()),
                        {&other.subject(), &other.setting()});
    const std::vector<Match> matches = match_settings(runs, own, other, theirs);
    const std::string extent = fmt::format(
        "Of {} of subject and setting here and {} in {}, {} match.", counted(own.size(), "pair"),
        fmt::group_digits(theirs.size()), other_name, fmt::group_digits(matches.size()));
    if (matches.size() < std::max(own.size(), theirs.size())) document.cautions.push_back(extent);
    if (matches.empty()) return;
    Section section{"Against " + other_name,
                    {extent + " That folder is the baseline in these tables."}};
    for (const Metric& metric : inquiry.analysis.metrics) {
        std::string finding = fmt::format("{} against {}:", metric.name, other_name);
        section.tables.push_back(changes_table(inquiry, other, matches, metric, finding));
        section.tables.back().name = "changes-" + slug(metric.name);
        section.tables.back().title =
            fmt::format("Changes in {} against {}", with_direction(metric), other_name);
        document.findings.push_back(std::move(finding));
    }
    document.sections.push_back(std::move(section));
}

}  // namespace sbstlab::report
