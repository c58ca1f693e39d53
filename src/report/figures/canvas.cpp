#include "report/figures/canvas.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>

#include "report/output/sheet.hpp"

namespace sbstlab::report {
namespace {

constexpr int letter_width = 7;
constexpr int title_height = 30;
constexpr int legend_line = 19;
constexpr std::size_t longest_label = 44;
constexpr std::size_t letters_under_a_panel = 25;

/// Okabe and Ito's colours for colour-blind readers, without the yellow that white paper hides.
constexpr std::array series_colours{"#0072B2", "#E69F00", "#009E73", "#CC79A7",
                                    "#D55E00", "#56B4E9", "#333333"};

std::string tick_text(double value) {
    const double size = std::abs(value);
    if (size >= 1e6 && size < 1e9) return fmt::format("{:.8g}M", value / 1e6);
    if (size >= 1e3 && size < 1e6) return fmt::format("{:.8g}k", value / 1e3);
    if (size == 0 || (size >= 1e-3 && size < 1e3)) return fmt::format("{:.8g}", value + 0.0);
    // 1e-6 rather than 1e-06, and 1e-4 rather than 0.0001: neighbouring ticks need the room.
    const double exponent = std::floor(std::log10(size) + 1e-9);
    return fmt::format("{:.8g}e{:.0f}", value / std::pow(10, exponent), exponent);
}

std::vector<double> round_ticks(double low, double high, double least_step) {
    const double rough = std::max((high - low) / 5, least_step);
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * (rough > 5 * decade     ? 10
                                  : rough > 2.5 * decade ? 5
                                  : rough > 1.2 * decade ? 2
                                                         : 1);
    const double first = std::ceil(low / step);
    std::vector<double> ticks;
    for (int i = 0; (first + i) * step <= high; ++i) ticks.push_back((first + i) * step);
    return ticks;
}

/// Cuts the parameters' names in `ga mutation_rate=0.05` to `kept` letters.
std::u32string with_short_keys(std::u32string text, std::size_t kept) {
    for (std::size_t end = 0; (end = text.find(U'=', end)) != text.npos; ++end) {
        const std::size_t space = text.rfind(U' ', end);
        if (space == text.npos || end - space <= kept + 2 || text.find(U'=', space) != end)
            continue;
        text.replace(space + 1 + kept, end - space - 1 - kept, 1, U'…');
        end = space + kept + 2;
    }
    return text;
}

/// From the top left corner, line after line.
std::vector<std::pair<int, int>> legend_places(const std::vector<std::string>& legend, int width) {
    constexpr int indent = 20;
    std::vector<std::pair<int, int>> places;
    int x = indent;
    int y = 16;
    for (const std::string& name : legend) {
        const int needed = label_width({name}) + 56;
        if (x > indent && x + needed > width) {
            x = indent;
            y += legend_line;
        }
        places.emplace_back(x, y);
        x += needed;
    }
    return places;
}

}  // namespace

void Scale::include(double value) {
    if (!std::isfinite(value)) return;
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
    if (value > 0) least_positive_ = std::min(least_positive_, value);
}

double Scale::position(double value) const {
    if (value != 0 || !logarithmic()) return value;
    return std::pow(
        10, std::max(-300.0, 1.15 * std::log10(least_positive_) - 0.15 * std::log10(high_)));
}

std::string Scale::commands(std::string_view axis, bool allow_logarithm) const {
    const bool logarithm = allow_logarithm && logarithmic();
    double low = low_ > high_ ? 0 : logarithm ? std::log10(position(low_)) : low_;
    double high = low_ > high_ ? 1 : logarithm ? std::log10(high_) : high_;
    const bool flat = high - low <= 1e-7 * std::abs(high);
    const double margin = flat ? (high == 0 ? 1 : std::abs(high) / 10) : (high - low) / 25;
    low -= margin;
    high += margin;
    std::vector<std::string> ticks;
    if (logarithm && low_ == 0) ticks.push_back(fmt::format("'0' {:e}", position(0)));
    const double first = logarithm ? std::log10(least_positive_) - margin : low;
    std::vector<double> values = round_ticks(first, high, logarithm ? 1 : 0);
    std::size_t letters = 0;
    for (double& value : values) {
        if (logarithm) value = std::pow(10, value);
        letters += tick_text(value).size() + 1;
    }
    const std::size_t stride = axis == "x" && letters > letters_under_a_panel ? 2 : 1;
    for (std::size_t i = 0; i < values.size(); i += stride)
        ticks.push_back(fmt::format("'{}' {:.9e}", tick_text(values[i]), values[i]));
    const auto bound = [&](double end) {
        return logarithm ? std::pow(10, std::clamp(end, -307.0, 307.0)) : end;
    };
    return fmt::format("{0}set logscale {1}; set {1}range [{2:.12e}:{3:.12e}]; set {1}tics ({4})",
                       logarithm ? "" : "un", axis, bound(low), bound(high),
                       fmt::join(ticks, ", "));
}

std::string literal(std::string_view text, std::size_t longest) {
    using boost::locale::conv::utf_to_utf;
    std::u32string letters = utf_to_utf<char32_t>(printable(text));
    // Settings differ in their values, so a long name gives up its keys first, and then its middle.
    for (std::size_t kept = 12; kept > 0 && letters.size() > longest; --kept)
        letters = with_short_keys(letters, kept);
    if (letters.size() > longest) {
        letters.erase(longest / 3, letters.size() - longest);
        letters[longest / 3] = U'…';
    }
    std::string quoted = "'";
    for (const char c : utf_to_utf<char>(letters)) {
        // gnuplot's drivers read \U+ and &# even in plain text. A zero-width space stops that.
        if ((c == 'U' && quoted.back() == '\\') || (c == '#' && quoted.back() == '&'))
            quoted += "\u200b";
        quoted.append(c == '\'' ? 2 : 1, c);
    }
    return quoted + '\'';
}

std::string category_commands(std::string_view axis, const std::vector<std::string>& names,
                              std::size_t most, bool slanted) {
    std::vector<std::string> ticks;
    std::string labels;
    // Labels of their own, since gnuplot reads a tick's as a format and cuts it at 49 bytes.
    for (std::size_t i = 0; i < names.size(); i += (names.size() + most - 1) / most) {
        ticks.push_back(fmt::format("'' {}", i + 1));
        const std::string place = axis == "y"
                                      ? fmt::format("graph 0, first {} right offset -1,0", i + 1)
                                      : fmt::format("first {}, graph 0 {}", i + 1,
                                                    slanted ? "right rotate by 45 offset 0,-0.6"
                                                            : "center offset 0,-0.9");
        if (!names[i].empty())
            labels += fmt::format("\nset label {} at {}", literal(names[i]), place);
    }
    const double end = names.size() + 0.5;
    return fmt::format("unset logscale {0}; set {0}range [{1}:{2}]; set {0}tics ({3}){4}", axis,
                       axis == "y" ? end : 0.5, axis == "y" ? 0.5 : end, fmt::join(ticks, ", "),
                       labels);
}

int label_width(const std::vector<std::string>& labels) {
    return static_cast<int>(std::min(widest(labels), longest_label)) * letter_width;
}

std::string series_colour(std::size_t number) {
    return fmt::format("rgb '{}'", series_colours.at(number % series_colours.size()));
}

std::string series_style(std::size_t number) {
    constexpr std::array dashes{"solid", "(8,4)", "(2,3)"};
    return fmt::format("lc {} lw 1.8 dt {}", series_colour(number),
                       dashes.at(number % dashes.size()));
}

Canvas::Canvas(std::size_t panels, Shape shape, const std::vector<std::string>& legend)
    : shape_(shape),
      columns_(std::clamp<std::size_t>(panels == 4 && shape.most_columns == 3 ? 2 : panels, 1,
                                       shape.most_columns)),
      width_(columns_ == 1 && shape.most_columns > 1 ? 480 + shape.gutter : 900) {
    const std::vector<std::pair<int, int>> places = legend_places(legend, width_);
    legend_height_ = legend.empty() ? 0 : places.back().second + legend_line / 2;
    height_ = legend_height_ + shape.height * static_cast<int>((panels + columns_ - 1) / columns_);
    for (std::size_t i = 0; i < legend.size(); ++i) {
        const double x = places[i].first;
        const double y = 1 - 1.0 * places[i].second / height_;
        command("set arrow from screen {0:.4f},{1:.4f} to screen {2:.4f},{1:.4f} nohead {3}",
                x / width_, y, (x + 32) / width_, series_style(i));
        command("set label {} at screen {:.4f},{:.4f}", literal(legend[i]), (x + 38) / width_, y);
    }
}

int Canvas::plot_width() const {
    return (width_ - shape_.gutter) / static_cast<int>(columns_) - shape_.left - shape_.right;
}

void Canvas::start_panel(std::size_t panel, std::string_view title) {
    const int whole = plot_width() + shape_.left + shape_.right;
    const double left = shape_.gutter + whole * static_cast<int>(panel % columns_) + shape_.left;
    const double above = legend_height_ + shape_.height * static_cast<int>(panel / columns_);
    left_ = left / width_;
    right_ = (left + plot_width()) / width_;
    top_ = 1 - (above + title_height) / height_;
    bottom_ = 1 - (above + shape_.height - shape_.bottom) / height_;
    command("set lmargin at screen {:.4f}; set rmargin at screen {:.4f}", left_, right_);
    command("set tmargin at screen {:.4f}; set bmargin at screen {:.4f}", top_, bottom_);
    command("set label {} at screen {:.4f},{:.4f} center font 'sans Bold'",
            literal(title, whole / (letter_width + 1)), (left + plot_width() / 2.0) / width_,
            top_ + 13.0 / height_);
}

void Canvas::label_axes(std::string_view x, std::string_view y) {
    command("set label {} at screen {:.4f},{:.4f} center", literal(x), (left_ + right_) / 2,
            bottom_ - 34.0 / height_);
    if (y.empty()) return;
    command("set label {} at screen {:.4f},{:.4f} center rotate by 90", literal(y, 28),
            left_ - (shape_.left - 12.0) / width_, (top_ + bottom_) / 2);
}

void Canvas::colour_bar() {
    command("set colorbox user origin screen {:.4f},{:.4f} size screen {:.4f},{:.4f} noborder",
            right_ + 10.0 / width_, bottom_, 10.0 / width_, top_ - bottom_);
}

void Canvas::layer(const Points& points, std::string_view how) {
    std::string rows;
    for (const std::vector<double>& point : points) {
        if (!std::ranges::all_of(point, [](double value) { return std::isfinite(value); }))
            continue;
        rows += fmt::format("{:.9g}\n", fmt::join(point, " "));
    }
    if (rows.empty()) return;
    data_ += fmt::format("$data{} << END\n{}END\n", ++blocks_, rows);
    layers_.push_back(fmt::format("$data{} {}", blocks_, how));
}

void Canvas::finish_panel() {
    if (layers_.empty()) layers_.emplace_back("NaN");
    command("plot {}\nunset label; unset arrow", fmt::join(layers_, ", \\\n     "));
    layers_.clear();
}

Figure Canvas::figure() const {
    const std::string script = fmt::format(
        "{}unset key\nset border 3 lc rgb '#555555'\nset tics out nomirror scale 0.5 textcolor rgb "
        "'#222222'\n"
        "set xtics offset 0,0.3; set ytics offset 0.4,0; set cbtics offset -0.6,0 scale 0\n"
        "set style fill solid noborder\nset multiplot\n{}unset multiplot\n",
        data_, body_);
    return {.width = width_, .height = height_, .script = script};
}

}  // namespace sbstlab::report
