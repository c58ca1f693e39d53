#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "report/data/details.hpp"
#include "report/figures/plots.hpp"
#include "report/output/sheet.hpp"
#include "report/sections/sections.hpp"

namespace sbstlab::report {
namespace {

/// Quartiles of more would look the same.
constexpr std::size_t most_runs_drawn = 50;
constexpr int curve_points = 100;
constexpr std::size_t most_things_drawn = 300;

/// The rows that one run has in a detail table.
struct Trace {
    std::vector<double> x;
    std::vector<double> y;
    /// For detections, x as text, and the numbers to sort by.
    Names things;
    std::vector<double> order;
    /// The metric that is named like x, which says where a curve ends.
    double end = stats::undefined;
};

/// By contender, then by run.
using Traces = std::vector<std::vector<Trace>>;

Traces read_traces(const Inquiry& inquiry, std::size_t table, const Drawing& drawing,
                   std::size_t subject, std::size_t contenders) {
    const Results& results = inquiry.runs.results();
    std::map<std::size_t, std::size_t> contender_of;
    for (std::size_t c = 0; c < contenders; ++c) {
        std::size_t taken = 0;
        for (const std::uint32_t row : inquiry.lineup.contenders[c].rows[subject]) {
            if (inquiry.runs.ok(row) && taken++ < most_runs_drawn) contender_of.emplace(row, c);
        }
    }
    std::vector<std::size_t> rows;
    rows.reserve(contender_of.size());
    for (const auto& [row, contender] : contender_of) rows.push_back(row);
    const auto details = results.read_details(table, rows);
    const auto ends = inquiry.runs.values(
        std::ranges::count(results.metrics, drawing.x, &Metric::name) > 0 ? drawing.x : "");
    Traces traces(contenders);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const DetailRows found{results.details[table], details[i]};
        traces[contender_of[rows[i]]].push_back(
            {found.numbers(drawing.x), found.numbers(drawing.y),
             drawing.kind == Drawing::Kind::detections ? found.texts(drawing.x) : Names(),
             found.numbers(drawing.order), ends[rows[i]]});
    }
    return traces;
}

stats::Estimate quartiles(std::vector<double> values) {
    const stats::Sample sample(std::move(values));
    return {sample.quantile(0.5), sample.quantile(0.25), sample.quantile(0.75)};
}

/// From where the first run has a value to where the last ends, evenly on the axis it will get.
std::vector<double> curve_grid(const std::vector<Trace>& runs, double end) {
    double start = end;
    for (const Trace& trace : runs) {
        if (!trace.x.empty()) start = std::min(start, trace.x.front());
    }
    std::vector<double> grid;
    for (int i = 0; i < curve_points; ++i) {
        const double part = i / (curve_points - 1.0);
        grid.push_back(std::lerp(start, end, part));
        if (start > 0) grid.push_back(std::min(end, start * std::pow(end / start, part)));
    }
    std::ranges::sort(grid);
    return grid;
}

/// A run keeps its last value after it ends. A point needs a value from every run.
std::vector<LinePanel::Point> median_curve(const std::vector<Trace>& runs, double end) {
    const std::size_t traced =
        std::ranges::count_if(runs, [](const Trace& trace) { return !trace.x.empty(); });
    std::vector<LinePanel::Point> points;
    for (const double x : curve_grid(runs, end)) {
        std::vector<double> values;
        for (const Trace& trace : runs) {
            const auto passed = std::ranges::upper_bound(trace.x, x) - trace.x.begin();
            if (passed > 0 && !std::isnan(trace.y[passed - 1]))
                values.push_back(trace.y[passed - 1]);
        }
        if (values.empty() || values.size() < traced) continue;
        const stats::Estimate y = quartiles(std::move(values));
        const auto level = [](const stats::Estimate& e) {
            return std::tuple(e.value, e.low, e.high);
        };
        if (points.empty() || x == end || level(y) != level(points.back().y))
            points.push_back({x, y});
    }
    return points;
}

LinePanel curve_panel(const Traces& traces, LinePanel panel) {
    double end = -HUGE_VAL;
    for (const auto& runs : traces) {
        for (const Trace& trace : runs) {
            if (!trace.x.empty()) end = std::fmax(std::max(end, trace.x.back()), trace.end);
        }
    }
    for (const auto& runs : traces) {
        panel.series.push_back(std::isfinite(end) ? median_curve(runs, end)
                                                  : std::vector<LinePanel::Point>());
    }
    return panel;
}

/// How many things each run has found by each position.
Traces cumulative(Traces traces) {
    for (auto& runs : traces) {
        for (Trace& trace : runs) {
            trace.x = trace.y;
            std::erase_if(trace.x, [](double position) { return !(position > 0); });
            std::ranges::sort(trace.x);
            trace.x.insert(trace.x.begin(), trace.x.empty() ? 1 : std::min(1.0, trace.x[0]));
            trace.y.resize(trace.x.size());
            std::iota(trace.y.begin(), trace.y.end(), 0);
            trace.end = stats::undefined;
        }
    }
    return traces;
}

LinePanel detection_panel(const Traces& traces, LinePanel panel) {
    struct Thing {
        std::string name;
        double order = 0;
        std::vector<std::vector<double>> positions;
    };
    std::vector<Thing> things;
    std::map<std::string, std::size_t> known;
    for (std::size_t c = 0; c < traces.size(); ++c) {
        for (const Trace& trace : traces[c]) {
            for (std::size_t i = 0; i < trace.things.size(); ++i) {
                const auto [at, fresh] = known.try_emplace(trace.things[i], things.size());
                if (fresh)
                    things.push_back({trace.things[i],
                                      trace.order.empty() ? 0 : trace.order[i],
                                      {traces.size(), std::vector<double>()}});
                if (trace.y[i] > 0) things[at->second].positions[c].push_back(trace.y[i]);
            }
        }
    }
    std::ranges::stable_sort(things, {}, &Thing::order);
    panel.style = LinePanel::Style::lines;
    panel.series.resize(traces.size());
    for (std::size_t i = 0; i < things.size(); i += things.size() / most_things_drawn + 1) {
        panel.categories.push_back(things[i].name);
        for (std::size_t c = 0; c < traces.size(); ++c) {
            panel.series[c].push_back(
                {1.0 * panel.categories.size(), {quartiles(things[i].positions[c]).value}});
        }
    }
    return panel;
}

void add_drawing(const Inquiry& inquiry, std::size_t table, const Drawing& drawing,
                 Section& section) {
    const Lineup& lineup = inquiry.lineup;
    Names legend;
    for (const Contender& contender : lineup.contenders) {
        if (legend.size() < most_series) legend.push_back(contender.name);
    }
    const bool detections = drawing.kind == Drawing::Kind::detections;
    const std::string found = drawing.x + "s found";
    std::vector<LinePanel> curves;
    std::vector<LinePanel> firsts;
    for (std::size_t s = 0; s < std::min(lineup.subjects.size(), most_panels); ++s) {
        const Traces traces = read_traces(inquiry, table, drawing, s, legend.size());
        const LinePanel plain{lineup.subjects[s], drawing.x, drawing.y};
        if (detections) firsts.push_back(detection_panel(traces, plain));
        curves.push_back(detections
                             ? curve_panel(cumulative(traces), {plain.title, drawing.y, found})
                             : curve_panel(traces, plain));
    }
    const auto draw = [&](auto some) { return line_figure(some, legend); };
    add_figures(
        section, slug("curve-" + (detections ? found : drawing.y)),
        fmt::format("{} by {}: the median of up to {} runs, with a band between the quartiles.",
                    curves[0].y_label, curves[0].x_label, most_runs_drawn),
        curves, draw);
    add_figures(
        section, slug("first-detection-" + drawing.x),
        fmt::format("The median {} at which each {} is first found, over the runs that find it{}.",
                    drawing.y, drawing.x,
                    drawing.order.empty() ? "" : ", sorted by " + drawing.order),
        firsts, draw);
}

}  // namespace

void add_curves(const Inquiry& inquiry, Document& document) {
    const Results& results = inquiry.runs.results();
    if (!results.read_details || inquiry.lineup.contenders.empty()) return;
    Section section{"Progress"};
    for (std::size_t table = 0; table < results.details.size(); ++table) {
        for (const Drawing& drawing : results.details[table].drawings) {
            if (drawing.kind != Drawing::Kind::network)
                add_drawing(inquiry, table, drawing, section);
        }
    }
    document.sections.push_back(std::move(section));
}

}  // namespace sbstlab::report
