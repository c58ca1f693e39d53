#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "report/figures/plots.hpp"
#include "report/output/sheet.hpp"
#include "report/sections/sweeps.hpp"

namespace sbstlab::report {
namespace {

constexpr std::size_t most_drawn_levels = 6000;
constexpr std::size_t most_drawn_factors = 6;

bool higher_is_better(const Response& response) {
    return response.metric->better != Metric::Better::lower;
}

TernaryPanel ternary_panel(const Response& response, const SweptFactor& factor,
                           const Inquiry& inquiry) {
    TernaryPanel panel{response.title(inquiry.analysis.rules.alpha),
                       "mean " + response.metric->name + (response.capped ? " †" : "")};
    const stats::Outcomes means = stats::level_means(response.outcomes, factor.levels);
    for (const Factor* column : factor.columns) panel.components.push_back(component_of(*column));
    for (std::size_t level = 0; level < factor.levels.count; ++level) {
        const auto weight = [&](std::size_t i) {
            return factor.columns[i]->number(factor.examples[level]);
        };
        panel.points.push_back(
            {{weight(0), weight(1), weight(2)}, stats::mean_of(means.of(level))});
    }
    panel.marked =
        factor.levels.of[response.sweep->best(inquiry.runs, inquiry.analysis.metrics)[0]];
    panel.higher_is_better = higher_is_better(response);
    return panel;
}

LinePanel effect_panel(const Response& response, const SweptFactor& factor, double alpha) {
    LinePanel panel{response.title(alpha),
                    factor.name,
                    response.metric->name + (response.capped ? " †" : ""),
                    LinePanel::Style::lines,
                    {{}}};
    const auto number = [&](std::uint32_t row) { return factor.columns[0]->number(row); };
    const bool numeric =
        factor.columns.size() == 1 &&
        std::ranges::none_of(factor.examples, [&](auto row) { return std::isnan(number(row)); });
    const stats::Outcomes means = stats::level_means(response.outcomes, factor.levels);
    for (const std::size_t level : sorted_levels(factor)) {
        if (!numeric) panel.categories.push_back(factor.level_name(level));
        const stats::Sample sample({means.of(level).begin(), means.of(level).end()});
        panel.series[0].push_back(
            {numeric ? number(factor.examples[level]) : panel.categories.size(),
             sample.mean_interval(alpha)});
    }
    return panel;
}

/// One component of weights as a factor of its own.
SweptFactor component_factor(const Sweep& sweep, const Factor& column) {
    const Groups groups(sweep.settings, {&column});
    return {short_name(column.name),
            {&column},
            false,
            {groups.membership(), groups.size()},
            groups.examples()};
}

HeatPanel pair_panel(const Response& response, const SweptFactor& across, const SweptFactor& down,
                     double alpha) {
    HeatPanel panel{fmt::format("{}: {}{}", response.title(alpha), response.metric->name,
                                response.capped ? " †" : ""),
                    across.name, down.name};
    stats::Levels pairs{across.levels.of, across.levels.count * down.levels.count};
    for (std::size_t i = 0; i < pairs.of.size(); ++i)
        pairs.of[i] += down.levels.of[i] * across.levels.count;
    const stats::Outcomes means = stats::level_means(response.outcomes, pairs);
    const std::vector<std::size_t> columns = sorted_levels(across);
    for (const std::size_t column : columns) panel.columns.push_back(across.level_name(column));
    for (const std::size_t row : sorted_levels(down)) {
        panel.rows.push_back(down.level_name(row));
        for (const std::size_t column : columns)
            panel.values.push_back(stats::mean_of(means.of(row * across.levels.count + column)));
    }
    panel.higher_is_better = higher_is_better(response);
    return panel;
}

/// The panels of each figure, by the factors that it shows.
struct SweepPanels {
    std::map<std::string, std::vector<TernaryPanel>> ternary;
    std::map<std::string, std::vector<LinePanel>> effects;
    std::map<std::string, std::vector<HeatPanel>> pairs;

    void add(const Response& response, const Inquiry& inquiry) {
        const double alpha = inquiry.analysis.rules.alpha;
        const Sweep& sweep = *response.sweep;
        std::vector<const SweptFactor*> plain;
        for (const SweptFactor& factor : sweep.factors) {
            if (factor.levels.count > most_drawn_levels || plain.size() == most_drawn_factors)
                continue;
            if (!factor.mixture) {
                plain.push_back(&factor);
                effects[factor.name].push_back(effect_panel(response, factor, alpha));
            } else if (factor.columns.size() == 3) {
                ternary[factor.name].push_back(ternary_panel(response, factor, inquiry));
            } else {
                for (const Factor* column : factor.columns) {
                    effects[short_name(column->name)].push_back(
                        effect_panel(response, component_factor(sweep, *column), alpha));
                }
            }
        }
        for (std::size_t j = 1; j < std::min<std::size_t>(plain.size(), 3); ++j) {
            for (std::size_t i = 0; i < j; ++i) {
                if (plain[i]->levels.count * plain[j]->levels.count > most_drawn_levels) continue;
                pairs[plain[i]->name + " and " + plain[j]->name].push_back(
                    pair_panel(response, *plain[i], *plain[j], alpha));
            }
        }
    }
};

}  // namespace

void add_sweep_figures(const std::vector<Response>& responses, const Inquiry& inquiry,
                       Section& section) {
    SweepPanels panels;
    std::size_t subjects = 0;
    for (const Response& response : responses) {
        if (response.leading && response.sweep->factorial() && ++subjects <= most_panels)
            panels.add(response, inquiry);
    }
    const auto add = [&](std::string_view kind, const auto& by_factor, std::string_view remark,
                         const auto& draw) {
        for (const auto& [factor, some] : by_factor) {
            const std::string& label = responses[0].sweep->label;
            add_figures(section, slug(fmt::format("{}-{}-{}", kind, label, factor)),
                        fmt::format("Means of {} by {}. {}{}", label, factor, remark,
                                    std::ranges::any_of(responses, &Response::capped)
                                        ? " † Includes runs that hit the budget."
                                        : ""),
                        some, draw);
        }
    };
    add("ternary", panels.ternary,
        "Darker is better. The ring marks the best on the first half of the seeds.",
        ternary_figure);
    add("effect", panels.effects, "The band is a confidence interval.",
        [](auto some) { return line_figure(some, {}); });
    add("heat", panels.pairs, "Darker is better.", heat_figure);
}

}  // namespace sbstlab::report
