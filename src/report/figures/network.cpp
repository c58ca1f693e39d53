#include "report/figures/network.hpp"

#include <algorithm>
#include <complex>
#include <numeric>

#include "report/figures/canvas.hpp"

namespace sbstlab::report {
namespace {

/// In pixels from the middle of the panel.
using Place = std::complex<double>;

constexpr int network_height = 520;
constexpr int layout_rounds = 300;
constexpr double node_letter_width = 6.2;
constexpr double letter_height = 12;

/// The forces of ForceAtlas (Jacomy et al. 2014): hubs repel most, and a pull to the middle holds
/// unconnected nodes. The start is a spiral, so the result is always the same.
std::vector<Place> balanced_places(const NetworkPanel& panel) {
    const std::size_t count = panel.nodes.size();
    std::vector<Place> places(count);
    std::vector<double> masses(count, 1);
    for (std::size_t i = 0; i < count; ++i) places[i] = std::polar(std::sqrt(i + 0.5), 2.4 * i);
    for (const auto& arrow : panel.arrows) {
        ++masses[arrow.from];
        ++masses[arrow.to];
    }
    for (int round = 0; round < layout_rounds; ++round) {
        std::vector<Place> forces(count);
        for (std::size_t i = 0; i < count; ++i) {
            forces[i] = -0.4 * masses[i] * places[i];
            for (std::size_t j = 0; j < count; ++j) {
                const Place apart = places[i] - places[j];
                forces[i] += apart * (masses[i] * masses[j] / (std::norm(apart) + 1e-3));
            }
        }
        for (const auto& arrow : panel.arrows) {
            forces[arrow.from] += 2.0 * (places[arrow.to] - places[arrow.from]);
            forces[arrow.to] += 2.0 * (places[arrow.from] - places[arrow.to]);
        }
        const double stride = 3.0 * (layout_rounds - round) / layout_rounds;
        for (std::size_t i = 0; i < count; ++i)
            places[i] += forces[i] * (stride / (std::abs(forces[i]) + 10 * masses[i]));
    }
    return places;
}

void stretch_to(std::vector<Place>& places, double half_width, double half_height) {
    const auto [left, right] = std::ranges::minmax(places, {}, [](Place at) { return at.real(); });
    const auto [low, high] = std::ranges::minmax(places, {}, [](Place at) { return at.imag(); });
    const auto scaled = [](double at, double from, double to) {
        return to > from ? (2 * at - from - to) / (to - from) : 0;
    };
    for (Place& at : places) {
        at = {half_width * scaled(at.real(), left.real(), right.real()),
              half_height * scaled(at.imag(), low.imag(), high.imag())};
    }
}

std::vector<double> radii_of(const NetworkPanel& panel) {
    const double largest = std::ranges::max(panel.nodes, {}, &NetworkPanel::Node::size).size;
    std::vector<double> radii(panel.nodes.size());
    std::ranges::transform(panel.nodes, radii.begin(), [&](const NetworkPanel::Node& node) {
        return 3 + (largest > 0 ? 9 * std::sqrt(node.size / largest) : 0);
    });
    return radii;
}

/// The marked and the large first, and each only where it covers no other.
void label_nodes(Canvas& canvas, const NetworkPanel& panel, const std::vector<Place>& places,
                 const std::vector<double>& radii) {
    std::vector<std::size_t> order(places.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t node) {
        return std::pair(panel.nodes[node].marked, panel.nodes[node].size);
    });
    std::vector<std::pair<Place, double>> taken;
    for (const std::size_t node : order) {
        const std::string& full = panel.nodes[node].name;
        const std::string name = full.substr(full.find_last_of("/.:") + 1);
        const Place at = places[node] + Place(0, radii[node] + letter_height / 2);
        const double half = node_letter_width * std::min<double>(name.size(), 26) / 2;
        const auto covers = [&](const auto& other) {
            return std::abs(other.first.real() - at.real()) < half + other.second &&
                   std::abs(other.first.imag() - at.imag()) < letter_height;
        };
        if (taken.size() == 40 || std::ranges::any_of(taken, covers)) continue;
        taken.emplace_back(at, half);
        canvas.command("set label {} at {:.1f},{:.1f} center front font ',8'", literal(name, 26),
                       at.real(), at.imag());
    }
}

}  // namespace

Figure network_figure(const NetworkPanel& panel) {
    Canvas canvas(
        1, {.height = network_height, .left = 4, .right = 4, .bottom = 4, .most_columns = 1});
    canvas.start_panel(0, panel.title);
    const double half_width = canvas.plot_width() / 2.0;
    const double half_height = network_height / 2.0 - 16;
    canvas.command("unset border; unset xtics; unset ytics");
    canvas.command("set xrange [-{0}:{0}]; set yrange [-{1}:{1}]", half_width, half_height);
    std::vector<Place> places = balanced_places(panel);
    stretch_to(places, half_width - 70, half_height - 26);
    const std::vector<double> radii = radii_of(panel);
    label_nodes(canvas, panel, places, radii);

    std::array<Points, 2> arrows;
    for (const auto& [from, to, weight] : panel.arrows) {
        Place way = places[to] - places[from];
        way *= std::max(0.0, 1 - radii[to] / (std::abs(way) + 1e-9));
        arrows.at(weight >= 0.5 ? 1 : 0)
            .push_back({places[from].real(), places[from].imag(), way.real(), way.imag()});
    }
    canvas.layer(arrows[0], "with vectors head filled size 6,20 fixed lw 0.5 lc rgb '#ccd2d8'");
    canvas.layer(arrows[1], "with vectors head filled size 6,20 fixed lw 0.9 lc rgb '#8c96a0'");
    std::array<Points, 2> dots;
    for (std::size_t node = 0; node < places.size(); ++node) {
        dots.at(panel.nodes[node].marked ? 1 : 0)
            .push_back({places[node].real(), places[node].imag(), radii[node] / 4.5});
    }
    canvas.layer(dots[0], "with points pt 7 ps variable lc rgb '#56a0d3'");
    canvas.layer(dots[1], "with points pt 5 ps variable lc rgb '#e8853d'");
    canvas.finish_panel();
    return canvas.figure();
}

}  // namespace sbstlab::report
