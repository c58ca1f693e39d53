#include <cmath>

#include "report/sections/contrasts.hpp"
#include "report/sections/sections.hpp"
#include "stats/correlation.hpp"

namespace sbstlab::report {
namespace {

Row correlation_row(const Runs& runs, RowSpan setting, const Correlation& asked, const Metric& x) {
    const Scatter points(setting, asked.by, {runs, x}, {runs, asked.y});
    Row row{{key_cell(runs.setting(), setting[0]), word_cell(asked.y.name), word_cell(x.name),
             count_cell(points.x.size())}};
    for (const stats::TestResult& result :
         {stats::pearson(points.x, points.y), stats::spearman(points.x, points.y)}) {
        row.cells.push_back(ratio_cell(result.statistic));
        row.cells.back().capped = points.capped && !std::isnan(result.statistic);
        row.cells.push_back(p_cell(result.p));
    }
    return row;
}

}  // namespace

void add_correlations(const Inquiry& inquiry, Document& document) {
    Table table{"correlations",
                "Correlations across subjects",
                3,
                {{"method"},
                 {"y"},
                 {"x"},
                 {"points"},
                 {"Pearson"},
                 {"Pearson p"},
                 {"Spearman"},
                 {"Spearman p"}}};
    for (const Correlation& asked : inquiry.analysis.correlations) {
        const Groups settings(asked.where.filter(inquiry.runs, inquiry.rows),
                              {&inquiry.runs.setting()});
        for (std::size_t i = 0; i < settings.size(); ++i) {
            for (const Metric& x : asked.x)
                table.rows.push_back(correlation_row(inquiry.runs, settings[i], asked, x));
        }
    }
    table.notes.emplace_back(
        "A point is the mean of one subject or group. p is two-sided and unadjusted. A dash means "
        "too few points, or values that do not vary.");
    document.sections.push_back({"Correlations", {}, {std::move(table)}});
}

}  // namespace sbstlab::report
