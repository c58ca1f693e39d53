#include "report/figures/plots.hpp"

#include <cmath>
#include <numbers>

#include "report/figures/canvas.hpp"

namespace sbstlab::report {
namespace {

constexpr const char* grid_style = "lt 1 lc rgb '#e4e7ea'";

/// A corner before each change, so that a step needs no style of its own.
std::vector<LinePanel::Point> with_corners(const std::vector<LinePanel::Point>& points) {
    std::vector<LinePanel::Point> corners;
    for (const LinePanel::Point& point : points) {
        if (!corners.empty()) corners.push_back({point.x, corners.back().y});
        corners.push_back(point);
    }
    return corners;
}

bool is_falling(const std::vector<LinePanel::Point>& points) {
    return !points.empty() && points.back().y.value < points.front().y.value;
}

void draw_series(Canvas& canvas, const LinePanel& panel, const Scale& across, const Scale& up,
                 bool bands) {
    for (std::size_t i = 0; i < panel.series.size(); ++i) {
        const bool steps = panel.style == LinePanel::Style::steps;
        Points points;
        for (const auto& [x, y] : steps ? with_corners(panel.series[i]) : panel.series[i]) {
            points.push_back({across.position(x), up.position(bands ? y.low : y.value)});
            if (bands) points.back().push_back(up.position(y.high));
        }
        const std::string colour = series_colour(i);
        if (bands) {
            canvas.layer(points,
                         fmt::format("with filledcurves fc {} fs transparent solid {} noborder",
                                     colour, panel.series.size() > 6 ? 0.06 : 0.15));
            continue;
        }
        canvas.layer(points, "with lines " + series_style(i));
        if (!steps) canvas.layer(points, "with points pt 7 ps 0.45 lc " + colour);
    }
}

/// Names down the left side, shared by a row of panels.
Canvas named_rows(std::size_t panels, const Names& names, int row_height,
                  const Names& legend = {}) {
    const int gutter = label_width(names) + 8;
    return {panels,
            {.height = 80 + row_height * static_cast<int>(names.size()),
             .left = 10,
             .right = 16,
             .gutter = gutter},
            legend};
}

void start_named_panel(Canvas& canvas, std::size_t panel, const auto& content, const Names& names) {
    canvas.start_panel(panel, content.title);
    canvas.command(
        "{}", category_commands("y", canvas.in_first_column(panel) ? names : Names(names.size()),
                                names.size()));
    canvas.command("set grid xtics {}", grid_style);
    canvas.label_axes(content.x_label, "");
}

void draw_box(Canvas& canvas, const stats::Sample& sample, const Scale& scale, std::size_t index) {
    const auto y = static_cast<double>(index + 1);
    const auto values = sample.sorted();
    const double reach = 1.5 * (sample.quantile(0.75) - sample.quantile(0.25));
    const auto from = std::ranges::lower_bound(values, sample.quantile(0.25) - reach);
    const auto to = std::ranges::upper_bound(values, sample.quantile(0.75) + reach);
    const auto at = [&](double share) { return scale.position(sample.quantile(share)); };
    const std::string colour = series_colour(index);
    canvas.layer({{scale.position(*from), y}, {at(0.25), y}}, "with lines lc " + colour);
    canvas.layer({{at(0.75), y}, {scale.position(*(to - 1)), y}}, "with lines lc " + colour);
    canvas.layer(
        {{at(0.25), y, at(0.25), at(0.75), y - 0.3, y + 0.3}},
        fmt::format("with boxxyerror fc {0} fs transparent solid 0.35 border lc {0}", colour));
    canvas.layer({{at(0.5), y - 0.3}, {at(0.5), y + 0.3}}, "with lines lw 2 lc rgb 'black'");
    Points outliers;
    for (const auto tail : {std::span(values.begin(), from), std::span(to, values.end())}) {
        // Thinned, but never without the extremes.
        for (std::size_t i = 0; i < tail.size(); i += tail.size() / 20 + 1)
            outliers.push_back({scale.position(tail[i]), y});
        if (tail.size() >= 20) outliers.push_back({tail.back(), y});
    }
    canvas.layer(outliers, "with points pt 6 ps 0.5 lw 1.3 lc " + colour);
}

/// Viridis, which is even in brightness and reads the same in grey.
void set_sequential_colours(Canvas& canvas, const Scale& scale, bool higher_is_better) {
    canvas.command(
        "set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725')");
    canvas.command("set palette {}\n{}", higher_is_better ? "negative" : "positive",
                   scale.commands("cb", false));
    canvas.colour_bar();
}

void draw_tiles(Canvas& canvas, const HeatPanel& panel) {
    Points tiles;
    for (std::size_t i = 0; i < panel.values.size(); ++i) {
        const std::size_t row = i / panel.columns.size();
        tiles.push_back({i % panel.columns.size() + 1.0, row + 1.0, panel.values[i]});
    }
    canvas.layer(tiles, "using 1:2:(0.5):(0.5):3 with boxxyerror lc palette");
}

void draw_ternary(Canvas& canvas, const TernaryPanel& panel) {
    // The smallest triangle around the points, so that a fine grid near one setting fills it.
    std::array<double, 3> least{1, 1, 1};
    Scale scale;
    for (const TernaryPanel::Point& point : panel.points) {
        for (int i = 0; i < 3; ++i) least.at(i) = std::min(least.at(i), point.weights.at(i));
        scale.include(point.value);
    }
    const double side = 1 - least[0] - least[1] - least[2];
    const double height = std::numbers::sqrt3 / 2;
    Points dots;
    double spacing = 0.2;
    for (const auto& [weights, value] : panel.points) {
        const double up = (weights[2] - least[2]) / side;
        dots.push_back({(weights[1] - least[1]) / side + up / 2, up * height, value});
        const double apart = std::hypot(dots.back()[0] - dots[0][0], dots.back()[1] - dots[0][1]);
        if (apart > 0) spacing = std::min(spacing, apart);
    }
    const double radius =
        std::clamp(spacing, 0.4 / std::sqrt(dots.size()), 1.4 / std::sqrt(dots.size())) / 2.05;
    canvas.command("unset border; unset xtics; unset ytics; set size ratio -1");
    canvas.command("set xrange [-0.11:1.11]; set yrange [-0.2:1.06]");
    set_sequential_colours(canvas, scale, panel.higher_is_better);
    const std::array corners{"-0.11,-0.16 left", "1.11,-0.16 right", "0.5,1.02 center"};
    for (int i = 0; i < 3; ++i) {
        const std::string text =
            fmt::format("{} = {:.3g}", panel.components[i], least.at(i) + side);
        canvas.command("set label {} at {}", literal(text), corners.at(i));
    }
    canvas.command("set label {} at 0.5,-0.29 center tc rgb '#555555'", literal(panel.note));
    canvas.layer({{0, 0}, {1, 0}, {0.5, height}, {0, 0}}, "with lines lc rgb '#aab2bb'");
    // A circle takes kilobytes of SVG, so a fine grid is laid as bricks.
    canvas.layer(dots, dots.size() <= 100
                           ? fmt::format("using 1:2:({:.5f}):3 with circles lc palette", radius)
                           : fmt::format("using 1:2:({:.5f}):({:.5f}):3 with boxxyerror lc palette",
                                         radius * 1.1, radius));
    canvas.layer(
        {dots[panel.marked]},
        fmt::format("using 1:2:({:.5f}) with circles fs empty border lw 2.5 lc rgb '#D55E00'",
                    std::max(radius * 1.1, 0.025)));
}

}  // namespace

Figure line_figure(std::span<const LinePanel> panels, const Names& legend) {
    Canvas canvas(panels.size(), {.left = 68}, legend);
    for (std::size_t i = 0; i < panels.size(); ++i) {
        const LinePanel& panel = panels[i];
        Scale across;
        Scale up;
        for (const double value : panel.spanned) up.include(value);
        for (const auto& series : panel.series) {
            for (const auto& [x, y] : series) {
                across.include(x);
                for (const double value : {y.value, y.low, y.high}) up.include(value);
            }
        }
        // Convergence is a line on a logarithmic y, but a cliff if x is logarithmic as well.
        if (panel.style == LinePanel::Style::steps && up.logarithmic() &&
            std::ranges::any_of(panel.series, is_falling))
            across.keep_linear();
        canvas.start_panel(i, panel.title);
        const int room = std::max(1, canvas.plot_width() / (label_width(panel.categories) + 6));
        canvas.command("{}\n{}\nset grid xtics ytics {}",
                       panel.categories.empty() ? across.commands("x")
                                                : category_commands("x", panel.categories, room),
                       up.commands("y"), grid_style);
        canvas.label_axes(panel.x_label, panel.y_label);
        for (const bool bands : {true, false}) draw_series(canvas, panel, across, up, bands);
        canvas.finish_panel();
    }
    return canvas.figure();
}

Figure box_figure(std::span<const BoxPanel> panels, const Names& names) {
    Canvas canvas = named_rows(panels.size(), names, 20);
    for (std::size_t i = 0; i < panels.size(); ++i) {
        start_named_panel(canvas, i, panels[i], names);
        Scale scale;
        for (const stats::Sample* sample : panels[i].samples) {
            // Not just the ends: after a zero, the least positive value decides on the axis.
            for (const double value : sample->sorted()) scale.include(value);
        }
        if (panels[i].from_zero && !scale.logarithmic()) scale.include(0);
        for (std::size_t j = 0; j < names.size(); ++j) {
            if (std::isfinite(panels[i].samples[j]->mean()))
                draw_box(canvas, *panels[i].samples[j], scale, j);
        }
        canvas.command("{}", scale.commands("x"));
        canvas.finish_panel();
    }
    return canvas.figure();
}

Figure interval_figure(std::span<const IntervalPanel> panels, const Names& names,
                       const Names& legend) {
    Canvas canvas = named_rows(panels.size(), names, 28, legend);
    for (std::size_t i = 0; i < panels.size(); ++i) {
        start_named_panel(canvas, i, panels[i], names);
        Scale unit;
        unit.include(0);
        unit.include(1);
        canvas.command("{}", unit.commands("x"));
        for (std::size_t s = 0; s < panels[i].series.size(); ++s) {
            Points points;
            for (const stats::Estimate& estimate : panels[i].series[s]) {
                const double y =
                    points.size() + 1 + 0.3 * (s - (panels[i].series.size() - 1) / 2.0);
                points.push_back({estimate.value, y, estimate.low, estimate.high});
            }
            canvas.layer(points, fmt::format("with xerrorbars pt {} ps 0.6 lw 1.5 lc {}", 7 - 2 * s,
                                             series_colour(s)));
        }
        canvas.finish_panel();
    }
    return canvas.figure();
}

Figure heat_figure(std::span<const HeatPanel> panels) {
    Canvas canvas(panels.size(), {.left = 40 + label_width(panels[0].rows), .right = 70});
    for (std::size_t i = 0; i < panels.size(); ++i) {
        const HeatPanel& panel = panels[i];
        Scale scale;
        for (const double value : panel.values) scale.include(value);
        canvas.start_panel(i, panel.title);
        const int room = std::max(1, canvas.plot_width() / (label_width(panel.columns) + 6));
        canvas.command("{}\n{}", category_commands("x", panel.columns, room),
                       category_commands("y", panel.rows, 10));
        canvas.label_axes(panel.x_label, panel.y_label);
        set_sequential_colours(canvas, scale, panel.higher_is_better);
        draw_tiles(canvas, panel);
        canvas.finish_panel();
    }
    return canvas.figure();
}

Figure effect_figure(const HeatPanel& panel, const Names& texts) {
    const int left = label_width(panel.rows) + 20;
    const int tile = std::min(150, (900 - left - 30) / static_cast<int>(panel.columns.size()));
    const bool slanted = label_width(panel.columns) > tile;
    const int bottom = 30 + (slanted ? label_width(panel.columns) * 3 / 4 : 0);
    const int spare = 900 - left - tile * static_cast<int>(panel.columns.size());
    Canvas canvas(1, {30 + bottom + 22 * static_cast<int>(panel.rows.size()), left + spare / 2,
                      spare - spare / 2, bottom, 0, 1});
    canvas.start_panel(0, panel.title);
    canvas.command("{}\n{}", category_commands("x", panel.columns, panel.columns.size(), slanted),
                   category_commands("y", panel.rows, panel.rows.size()));

    canvas.command(
        "set palette defined (0 '#f0a050', 1 '#f7f7f7', 2 '#6baed6'); set cbrange [0:1]");
    canvas.command("unset colorbox; unset border; set tics scale 0");
    for (std::size_t i = 0; i < texts.size(); ++i) {
        canvas.command("set label {} at {},{} center front", literal(texts[i]),
                       i % panel.columns.size() + 1, i / panel.columns.size() + 1);
    }
    draw_tiles(canvas, panel);
    canvas.finish_panel();
    return canvas.figure();
}

Figure ternary_figure(std::span<const TernaryPanel> panels) {
    const bool roomy = panels.size() <= 2 || panels.size() == 4;
    Canvas canvas(panels.size(), {.height = roomy ? 330 : 280,
                                  .left = roomy ? 60 : 10,
                                  .right = roomy ? 110 : 70,
                                  .bottom = 34});
    for (std::size_t i = 0; i < panels.size(); ++i) {
        canvas.start_panel(i, panels[i].title);
        draw_ternary(canvas, panels[i]);
        canvas.finish_panel();
    }
    return canvas.figure();
}

Figure ranking_figure(const Ranking& ranking) {
    const std::size_t count = ranking.names.size();
    const std::size_t on_left = (count + 1) / 2;
    const double first_name = 1 + 0.45 * ranking.cliques.size();
    const double depth = first_name + on_left;
    const int margin = label_width(ranking.names) + 70;
    Canvas canvas(1, {static_cast<int>(20 * (depth + 3)), margin, margin, 4, 0, 1});
    canvas.start_panel(0, "");
    canvas.command("unset border; unset tics; set xrange [1:{}]; set yrange [{:.2f}:-1.3]", count,
                   depth);
    const auto line = [&](double x, double y, double to_x, double to_y, std::string_view style) {
        canvas.command("set arrow from {:.4f},{:.3f} to {:.4f},{:.3f} nohead {}", x, y, to_x, to_y,
                       style);
    };
    line(1, 0, count, 0, "");
    for (std::size_t rank = 1; rank <= count; ++rank) {
        line(rank, 0, rank, -0.25, "");
        if (count <= 16 || rank % 2 == 1)
            canvas.command("set label '{0}' at {0},-0.75 center", rank);
    }
    line(1, -1.6, std::min<double>(1 + ranking.critical_difference, count), -1.6, "lw 2");
    canvas.command("set label 'CD = {:.2f}' at 1,-1.6 right offset -1,0",
                   ranking.critical_difference);
    for (std::size_t i = 0; i < count; ++i) {
        const bool left = i < on_left;
        const double y = first_name + (left ? i : count - 1 - i);
        const double edge = left ? 1 : count;
        const double rank = ranking.mean_ranks[i];
        line(rank, 0, rank, y, "lc rgb '#555555'");
        line(rank, y, edge, y, "lc rgb '#555555'");
        canvas.command("set label {} at {},{:.3f} {}",
                       literal(fmt::format("{} ({:.2f})", ranking.names[i], rank), 51), edge, y,
                       left ? "right offset -0.6,0" : "left offset 0.6,0");
    }
    double y = 0.2;
    for (const auto& [first, last] : ranking.cliques) {
        y += 0.45;
        line(ranking.mean_ranks[first] - 0.01 * count, y, ranking.mean_ranks[last] + 0.01 * count,
             y, "front lw 4 lc " + series_colour(0));
    }
    canvas.finish_panel();
    return canvas.figure();
}

}  // namespace sbstlab::report
