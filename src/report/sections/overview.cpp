#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/csv.hpp"
#include "report/sections/contrasts.hpp"
#include "report/sections/sections.hpp"

namespace sbstlab::report {
namespace {

constexpr std::size_t most_summarised_settings = 250'000;

void add_failures(const Inquiry& inquiry, Document& document) {
    const Runs& runs = inquiry.runs;
    Rows failed;
    std::ranges::copy_if(inquiry.rows, std::back_inserter(failed),
                         [&](auto row) { return !runs.ok(row); });
    if (failed.empty()) return;
    Table table{"failures", "Failed runs", 3, {{"subject"}, {"label"}, {"status"}, {"runs"}}};
    const Groups groups(failed, {&runs.subject(), &runs.label(), &runs.status()});
    for (std::size_t i = 0; i < groups.size(); ++i) {
        const std::uint32_t row = groups[i][0];
        table.rows.push_back({{key_cell(runs.subject(), row), key_cell(runs.label(), row),
                               key_cell(runs.status(), row), count_cell(groups[i].size())},
                              i < 10    ? Reach::terminal
                              : i < 500 ? Reach::page
                                        : Reach::csv});
    }
    if (groups.size() > 10)
        table.notes.push_back(fmt::format("tables/failures.csv has all {} rows.", groups.size()));
    document.sections.push_back({"Failed runs", {}, {std::move(table)}});
    document.cautions.push_back(
        fmt::format("{} of {} failed. Failed runs have no measurements, so every mean and test is "
                    "of the others.",
                    fmt::group_digits(failed.size()), counted(inquiry.rows.size(), "run")));
}

std::size_t capped_runs(const Inquiry& inquiry) {
    std::vector<Gauge> gauges;
    for (const Metric& metric : inquiry.runs.results().metrics) {
        if (!metric.censored_unless.empty()) gauges.emplace_back(inquiry.runs, metric);
    }
    return std::ranges::count_if(inquiry.rows, [&](std::uint32_t row) {
        return inquiry.runs.ok(row) &&
               std::ranges::any_of(gauges, [&](const Gauge& g) { return g.capped(row); });
    });
}

/// Only timed runs have the column `cpu`.
void add_cpu_models(const Inquiry& inquiry, Document& document) {
    const auto& columns = inquiry.runs.results().columns;
    const auto cpu = std::ranges::find(columns, "cpu", &ResultColumn::name);
    if (cpu == columns.end()) return;
    const std::vector<std::string>& models = std::get<TextColumn>(cpu->cells).levels;
    if (models.empty()) return;
    document.summary += fmt::format(" CPU times are from one thread of {}.", listed(models));
    if (models.size() == 1) return;
    document.cautions.push_back(fmt::format(
        "The runs were timed on {}, so their times differ for that reason too. Run them on one "
        "kind of node.",
        counted(models.size(), "CPU model")));
}

}  // namespace

void add_overview(const Inquiry& inquiry, Document& document) {
    const Runs& runs = inquiry.runs;
    const Results& results = runs.results();
    const auto distinct = [&](const Factor& factor, std::string_view noun) {
        return counted(Groups(inquiry.rows, {&factor}).size(), noun);
    };
    document.title = results.name;
    document.summary = fmt::format(
        "{} of the study {}, on {} with {} and {}.", counted(inquiry.rows.size(), "run"),
        results.study, distinct(runs.subject(), "subject"), distinct(runs.setting(), "setting"),
        distinct(runs.seed(), "seed"));
    if (const std::size_t capped = capped_runs(inquiry); capped > 0) {
        document.summary += fmt::format(" {} hit the budget.", fmt::group_digits(capped));
    }
    add_cpu_models(inquiry, document);
    if (runs.stored() < results.planned_runs) {
        document.cautions.push_back(fmt::format(
            "The job is unfinished: {} of {} are stored. All that follows is provisional.",
            fmt::group_digits(runs.stored()), counted(results.planned_runs, "run")));
    }
    if (!inquiry.analysis.where.conditions.empty()) {
        document.cautions.push_back(fmt::format(
            "This report is limited to {}, which leaves out {}.", inquiry.analysis.where.text(),
            counted(runs.all().size() - inquiry.rows.size(), "run")));
    }
    const auto approximate = runs.values("approximate");
    if (const auto count =
            std::ranges::count(inquiry.rows, 1, [&](auto row) { return approximate[row]; });
        count > 0) {
        document.cautions.push_back(fmt::format(
            "The method's own result is approximate in {}; the metric approximate says which.",
            counted(count, "run")));
    }
    add_failures(inquiry, document);
}

std::string settings_csv(const Inquiry& inquiry) {
    const Runs& runs = inquiry.runs;
    const Groups groups(inquiry.rows, {&runs.subject(), &runs.setting()});
    if (groups.size() > most_summarised_settings) return {};
    Factors keys{&runs.subject(), &runs.method(), &runs.label(), &runs.setting()};
    keys.insert(keys.end(), runs.parameters().begin(), runs.parameters().end());
    Csv head;
    for (const Factor* key : keys) head.text(key->name);
    head.text("runs").text("failed");
    std::vector<Gauge> gauges;
    for (const Metric& metric : with_seconds(runs.results().metrics)) {
        gauges.emplace_back(runs, metric);
        for (const char* part : {" mean", " sd", " median"}) head.text(metric.name + part);
    }
    std::vector<std::string> lines(groups.size());
    in_parallel(groups.size(), [&](std::size_t i) {
        Csv line;
        for (const Factor* key : keys) {
            const double number = key->number(groups[i][0]);
            std::isnan(number) ? line.text(key->text(groups[i][0])) : line.number(number);
        }
        line.number(groups[i].size());
        line.number(std::ranges::count_if(groups[i], [&](auto row) { return !runs.ok(row); }));
        for (const Gauge& gauge : gauges) {
            const stats::Sample sample = gauge.measure(groups[i]).sample;
            line.number(sample.mean())
                .number(std::sqrt(sample.variance()))
                .number(sample.quantile(0.5));
        }
        lines[i] = line.end_row().bytes();
    });
    return fmt::format("{}{}", head.end_row().bytes(), fmt::join(lines, ""));
}

}  // namespace sbstlab::report
