#include <fmt/format.h>

#include <map>

#include "report/data/details.hpp"
#include "report/figures/network.hpp"
#include "report/figures/plots.hpp"
#include "report/output/sheet.hpp"
#include "report/sections/sections.hpp"

namespace sbstlab::report {
namespace {

NetworkPanel network_in(const DetailRows& rows, const Drawing& drawing) {
    const Names starts = rows.texts(drawing.x);
    const Names ends = rows.texts(drawing.y);
    const std::vector<double> weights = rows.numbers(drawing.order);
    const std::vector<double> marks = rows.numbers("marked");
    NetworkPanel panel;
    std::map<std::string, std::size_t> positions;
    const auto position_of = [&](const std::string& name) {
        const auto [at, fresh] = positions.try_emplace(name, panel.nodes.size());
        if (fresh) panel.nodes.push_back({name});
        return at->second;
    };
    for (std::size_t row = 0; row < starts.size(); ++row) {
        const std::size_t node = position_of(starts[row]);
        if (ends[row].empty()) {
            panel.nodes[node] = {starts[row], weights[row], marks[row] != 0};
        } else {
            panel.arrows.push_back({node, position_of(ends[row]), weights[row]});
        }
    }
    return panel;
}

/// Of the first run that has one, among the subject's runs with the first seed that it has.
void add_network(const Runs& runs, RowSpan subject, std::size_t table, const Drawing& drawing,
                 Section& section) {
    constexpr std::size_t most_runs_read = 2000;
    const double seed = runs.seed().number(
        std::ranges::min(subject, {}, [&](std::uint32_t row) { return runs.seed().number(row); }));
    std::vector<std::size_t> rows;
    for (const std::uint32_t row : subject) {
        if (runs.seed().number(row) == seed && rows.size() < most_runs_read) rows.push_back(row);
    }
    std::ranges::sort(rows);
    const DetailTable& declared = runs.results().details[table];
    const auto details = runs.results().read_details(table, rows);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        NetworkPanel panel = network_in({declared, details[i]}, drawing);
        if (panel.nodes.empty()) continue;
        panel.title = runs.subject().text(rows[i]);
        Figure& figure = section.figures.emplace_back(network_figure(panel));
        figure.name = slug(declared.name + "-" + panel.title);
        figure.caption = fmt::format(
            "{} nodes of the network of {}, as {} sees it. An arrow points to what a node depends "
            "on, and is dark from a weight of 0.5. Area shows importance, and changed nodes are "
            "orange squares.",
            panel.nodes.size(), panel.title, runs.setting().text(rows[i]));
        return;
    }
}

}  // namespace

void add_networks(const Inquiry& inquiry, Document& document) {
    const Results& results = inquiry.runs.results();
    if (!results.read_details) return;
    Section section{"Networks"};
    for (std::size_t table = 0; table < results.details.size(); ++table) {
        for (const Drawing& drawing : results.details[table].drawings) {
            if (drawing.kind != Drawing::Kind::network) continue;
            const Groups subjects(inquiry.rows, {&inquiry.runs.subject()});
            for (std::size_t i = 0; i < std::min(subjects.size(), most_panels); ++i)
                add_network(inquiry.runs, subjects[i], table, drawing, section);
        }
    }
    document.sections.push_back(std::move(section));
}

}  // namespace sbstlab::report
