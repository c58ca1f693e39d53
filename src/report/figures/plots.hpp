#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <vector>

#include "report/output/document.hpp"
#include "stats/sample.hpp"

/// The kinds of figure. They take plain numbers, and leave out those that are undefined.
namespace sbstlab::report {

using Names = std::vector<std::string>;

struct LinePanel {
    enum class Style { steps, lines };
    struct Point {
        double x = 0;
        /// Its interval is drawn as a band.
        stats::Estimate y;
    };

    std::string title;
    std::string x_label;
    std::string y_label;
    Style style = Style::steps;
    /// In the order of the legend.
    std::vector<std::vector<Point>> series;
    /// If not empty, x counts these from 1.
    Names categories;
    /// Values that the y axis must span.
    std::vector<double> spanned;
};

Figure line_figure(std::span<const LinePanel> panels, const Names& legend);

struct BoxPanel {
    std::string title;
    std::string x_label;
    bool from_zero = false;
    /// One for each name.
    std::vector<const stats::Sample*> samples;
};

Figure box_figure(std::span<const BoxPanel> panels, const Names& names);

struct IntervalPanel {
    std::string title;
    std::string x_label;
    /// For each item of the legend, one for each name.
    std::vector<std::vector<stats::Estimate>> series;
};

Figure interval_figure(std::span<const IntervalPanel> panels, const Names& names,
                       const Names& legend);

struct HeatPanel {
    std::string title;
    std::string x_label;
    std::string y_label;
    Names columns;
    Names rows;
    /// Row by row.
    std::vector<double> values;
    bool higher_is_better = true;
};

/// Better is darker.
Figure heat_figure(std::span<const HeatPanel> panels);

/// Values from 0 to 1 around a neutral 0.5, each printed with its cell's text.
Figure effect_figure(const HeatPanel& panel, const Names& texts);

struct TernaryPanel {
    struct Point {
        std::array<double, 3> weights{};
        double value = 0;
    };

    std::string title;
    std::string note;
    Names components;
    std::vector<Point> points;
    std::size_t marked = 0;
    bool higher_is_better = true;
};

Figure ternary_figure(std::span<const TernaryPanel> panels);

struct Ranking {
    /// The best first.
    Names names;
    std::vector<double> mean_ranks;
    /// The first and last of each run of methods that do not differ.
    std::vector<std::pair<std::size_t, std::size_t>> cliques;
    double critical_difference = 0;
};

Figure ranking_figure(const Ranking& ranking);

/// Subjects beyond these get no panel.
inline constexpr std::size_t most_panels = 45;
/// As many as differ in colour or dashes.
inline constexpr std::size_t most_series = 21;

/// Adds the figures that `draw` makes of nine panels at a time.
template <class Panel, class Draw>
void add_figures(Section& section, const std::string& name, const std::string& caption,
                 const std::vector<Panel>& panels, const Draw& draw) {
    constexpr std::size_t page = 9;
    const std::size_t shown = std::min(panels.size(), most_panels);
    for (std::size_t first = 0; first < shown; first += page) {
        Figure figure = draw(std::span(panels).subspan(first, std::min(page, shown - first)));
        figure.name = shown > page ? name + "-" + std::to_string(first / page + 1) : name;
        figure.caption = caption;
        figure.continues = first > 0;

        section.figures.push_back(std::move(figure));
    }
}

}  // namespace sbstlab::report
