#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "report/output/document.hpp"

/// The gnuplot commands that all figures share. Lengths are in CSS pixels.
namespace sbstlab::report {

/// Numbers, row by row.
using Points = std::vector<std::vector<double>>;

/// The range of an axis and its ticks.
class Scale {
public:
    void include(double value);
    /// So is an axis whose values span more than two decades, or more than five and include zero.
    bool logarithmic() const {
        return !is_linear_ && low_ >= 0 && high_ > (low_ > 0 ? 1e2 : 1e5) * least_positive_;
    }
    void keep_linear() { is_linear_ = true; }
    /// Where to draw a value. On a logarithmic axis zero stands at the bottom, under its own tick.
    double position(double value) const;
    /// For axis "x", "y" or "cb".
    std::string commands(std::string_view axis, bool allow_logarithm = true) const;

private:
    double low_ = HUGE_VAL;
    double high_ = -HUGE_VAL;
    double least_positive_ = HUGE_VAL;
    bool is_linear_ = false;
};

/// A literal in which gnuplot finds no escapes, macros or backquoted commands.
std::string literal(std::string_view text, std::size_t longest = 44);

/// Names at positions 1, 2, ... of axis "x" or "y", thinned to at most `most`.
std::string category_commands(std::string_view axis, const std::vector<std::string>& names,
                              std::size_t most, bool slanted = false);

/// The room that the longest of some labels needs.
int label_width(const std::vector<std::string>& labels);

/// Colour and dashes of the series with this number.
std::string series_colour(std::size_t number);
std::string series_style(std::size_t number);

/// A grid of panels.
class Canvas {
public:
    struct Shape {
        /// Of a panel, margins included.
        int height = 240;
        int left = 62;
        int right = 18;
        int bottom = 46;
        /// Beside the first column of panels, for labels that all of them share.
        int gutter = 0;
        int most_columns = 3;
    };

    Canvas(std::size_t panels, Shape shape, const std::vector<std::string>& legend = {});

    /// Clears the last panel's axes and labels. What follows draws in this one.
    void start_panel(std::size_t panel, std::string_view title);
    bool in_first_column(std::size_t panel) const { return panel % columns_ == 0; }
    int plot_width() const;
    void label_axes(std::string_view x, std::string_view y);
    /// To the right of the current panel.
    void colour_bar();

    template <class... Arguments>
    void command(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        body_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
    }

    /// Adds a layer to the current panel, unless there are no points.
    void layer(const Points& points, std::string_view how);
    /// Draws the layers.
    void finish_panel();

    Figure figure() const;

private:
    Shape shape_;
    std::size_t columns_;
    int width_;
    int legend_height_ = 0;
    int height_;
    /// Of the current panel, as shares of the figure.
    double left_ = 0;
    double right_ = 0;
    double bottom_ = 0;
    double top_ = 0;
    std::size_t blocks_ = 0;
    std::string data_;
    std::string body_;
    std::vector<std::string> layers_;
};

}  // namespace sbstlab::report
