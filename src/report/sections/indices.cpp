#include "stats/indices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "report/figures/plots.hpp"
#include "report/output/sheet.hpp"
#include "report/sections/contrasts.hpp"
#include "report/sections/sweeps.hpp"
#include "stats/correlation.hpp"
#include "stats/rank_tests.hpp"

namespace sbstlab::report {
namespace {

struct Index {
    std::string factor;
    stats::Estimate first;
    stats::Estimate total;
    stats::TestResult pearson;
    stats::TestResult spearman;
    double p = stats::undefined;
    bool absent = false;
};

/// The indices of one metric on one subject, at one value of whatever else is swept.
struct Indices {
    std::string place;
    const Metric* metric = nullptr;
    std::size_t points = 0;
    /// Of the variance of the points' means.
    double noise = stats::undefined;
    std::vector<Index> factors;
    bool leading = false;
};

std::string point_key(const Factors& columns, std::size_t row) {
    std::string key;
    for (const Factor* column : columns) {
        key += std::isnan(column->number(row)) ? column->text(row) + ' '
                                               : fmt::format("{:.12g} ", column->number(row));
    }
    return key;
}

class DesignAnalyst {
public:
    DesignAnalyst(const Inquiry& inquiry, const SampledDesign& design)
        : runs_(inquiry.runs),
          design_(design),
          alpha_(inquiry.analysis.rules.alpha),
          points_(design.points.begin(), design.points.end()) {
        for (const Factor& column : points_)
            std::ranges::copy(runs_.named(column.name), std::back_inserter(sampled_));
    }

    /// The parameters that the design leaves alone.
    Factors others() const {
        Factors rest = runs_.parameters();
        std::erase_if(rest, [&](const Factor* f) { return std::ranges::count(sampled_, f) > 0; });
        return rest;
    }

    /// The sweep's setting for each point of the design, without the blocks that lack one.
    std::vector<std::size_t> locate(const Sweep& sweep) const {
        std::map<std::string, std::size_t> setting_at;
        for (std::size_t i = 0; i < sweep.settings.size(); ++i)
            setting_at[point_key(sampled_, sweep.settings[i])] = i;
        Factors columns;
        for (const Factor& column : points_) columns.push_back(&column);
        const std::size_t width = sobol() ? design_.factors.size() + 2 : 1;
        std::vector<std::size_t> settings;
        for (std::size_t first = 0; first + width <= points_[0].codes.size(); first += width) {
            const std::size_t before = settings.size();
            for (std::size_t point = first; point < first + width; ++point) {
                const auto found = setting_at.find(point_key(columns, point));
                if (found != setting_at.end()) settings.push_back(found->second);
            }
            if (settings.size() < before + width) settings.resize(before);
        }
        return settings;
    }

    std::optional<Indices> analyse(const Sweep& sweep, const std::vector<std::size_t>& settings,
                                   const Metric& metric) const {
        const auto all = sweep.outcomes(runs_, metric);
        if (!all || settings.size() < 4) return std::nullopt;
        stats::Outcomes outcomes(settings.size(), sweep.seeds);
        Rows rows;
        for (const std::size_t setting : settings) {
            std::ranges::copy(all->of(setting), outcomes.of(rows.size()).begin());
            rows.push_back(sweep.settings[setting]);
        }
        return Indices{sweep.subject, &metric, settings.size(), noise_share(outcomes),
                       sobol() ? from_sobol(outcomes) : from_hypercube(outcomes, rows)};
    }

    bool sobol() const { return design_.kind == SampledDesign::Kind::sobol; }

private:
    /// What all points share on a seed is no noise in their differences.
    static double noise_share(const stats::Outcomes& outcomes) {
        const stats::Outcomes by_seed =
            stats::level_means(outcomes, {std::vector<std::uint32_t>(outcomes.settings), 1});
        double noise = 0;
        for (std::size_t i = 0; i < outcomes.settings; ++i) {
            std::vector<double> rest(outcomes.seeds);
            std::ranges::transform(outcomes.of(i), by_seed.values, rest.begin(), std::minus());
            noise += stats::Sample(std::move(rest)).variance_of_mean() / (outcomes.settings - 1.0);
        }
        const double share = noise / stats::Sample(outcomes.means()).variance();
        return std::isfinite(share) ? std::min(share, 1.0) : stats::undefined;
    }

    std::vector<Index> from_sobol(const stats::Outcomes& outcomes) const {
        const std::size_t width = design_.factors.size() + 2;
        std::vector<Index> result;
        const auto estimates =
            stats::over_seeds(outcomes, alpha_, [&](std::span<const double> means) {
                std::vector<stats::Estimate> both;
                for (const auto& [first, total] : stats::sobol_indices(means, width - 2, alpha_))
                    both.insert(both.end(), {first, total});
                return both;
            });
        for (std::size_t f = 0; f < design_.factors.size(); ++f) {
            stats::Outcomes changes(outcomes.settings / width, outcomes.seeds);
            for (std::size_t block = 0; block < changes.settings; ++block) {
                std::ranges::transform(outcomes.of(block * width + 2 + f),
                                       outcomes.of(block * width), changes.of(block).begin(),
                                       std::minus());
            }
            result.push_back(
                {design_.factors[f],
                 estimates[2 * f],
                 estimates[2 * f + 1],
                 {},
                 {},
                 stats::differences_p(changes, changes.settings),
                 std::ranges::all_of(changes.values, [](double change) { return change == 0; })});
        }
        return result;
    }

    std::vector<Index> from_hypercube(const stats::Outcomes& outcomes, const Rows& rows) const {
        const std::vector<double> means = outcomes.means();
        std::vector<Index> result;
        for (const Factor* column : sampled_) {
            if (!column->varies_in(rows)) continue;
            std::vector<double> values;
            for (const std::uint32_t row : rows) values.push_back(column->number(row));
            const bool numeric = !std::isnan(values[0]);
            const stats::Levels bins = numeric ? stats::bins_of(values) : levels_in(rows, {column});
            std::vector<std::vector<double>> binned(bins.count);
            for (std::size_t i = 0; i < means.size(); ++i) binned[bins.of[i]].push_back(means[i]);
            // An effect must outlast both a change of points and a change of seeds.
            const stats::Effect by_seed = stats::main_effect(outcomes, bins);
            const double p = std::fmax(stats::kruskal_wallis(binned).p, by_seed.p);
            const auto first =
                stats::over_seeds(outcomes, alpha_, [&](std::span<const double> some) {
                    return std::vector{stats::first_order_index(some, bins, alpha_)};
                });
            result.push_back({short_name(column->name),
                              first[0],
                              {},
                              numeric ? stats::pearson(values, means) : stats::TestResult(),
                              numeric ? stats::spearman(values, means) : stats::TestResult(),
                              p,
                              by_seed.absent});
        }
        return result;
    }

    const Runs& runs_;
    const SampledDesign& design_;
    double alpha_;
    std::vector<Factor> points_;
    /// The columns of the runs that match points_.
    Factors sampled_;
};

std::vector<Indices> all_indices(const Inquiry& inquiry, const DesignAnalyst& analyst,
                                 std::span<const Sweep> sweeps,
                                 const std::vector<Response>& responses) {
    std::vector<Indices> found;
    for (const Sweep& whole : sweeps) {
        Factors varying = analyst.others();
        std::erase_if(varying, [&](const Factor* f) { return !f->varies_in(whole.settings); });
        const Groups parts(whole.grid, varying);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const Sweep sweep(inquiry.runs, parts[i]);
            const std::vector<std::size_t> settings = analyst.locate(sweep);
            for (const Metric& metric : inquiry.analysis.metrics) {
                auto indices = analyst.analyse(sweep, settings, metric);
                if (!indices) continue;
                indices->leading = std::ranges::any_of(responses, [&](const Response& r) {
                    return r.leading && r.sweep == &whole && r.metric == &metric;
                });
                if (!varying.empty()) indices->place += " " + describe(varying, parts[i][0]);
                found.push_back(std::move(*indices));
            }
        }
    }
    return found;
}

void add_index_rows(const std::vector<Indices>& found, const Metric& metric, const Inquiry& inquiry,
                    Table& table) {
    std::vector<double> p;
    for (const Indices& indices : found) {
        for (const Index& index : indices.factors)
            p.push_back(indices.metric == &metric ? index.p : stats::undefined);
    }
    p = stats::adjust(std::move(p), inquiry.analysis.rules.adjustment);
    auto adjusted = p.begin();
    for (const Indices& indices : found) {
        for (const Index& index : indices.factors) {
            const double own = *adjusted++;
            if (indices.metric != &metric) continue;
            table.rows.push_back(
                {{word_cell(metric.name), word_cell(indices.place), word_cell(index.factor),
                  count_cell(indices.points), ratio_cell(index.first), ratio_cell(index.total),
                  ratio_cell(index.pearson.statistic), ratio_cell(index.spearman.statistic),
                  ratio_cell(indices.noise), p_cell(own),
                  influence_cell(own, index.absent, inquiry.analysis.rules.alpha)},
                 indices.leading ? Reach::terminal : Reach::page});
        }
    }
}

void add_index_figures(const std::vector<Indices>& found, bool sobol, const std::string& label,
                       Section& section) {
    Names names;
    for (const Index& index : found[0].factors) names.push_back(index.factor);
    std::vector<IntervalPanel> panels;
    for (const Indices& indices : found) {
        if (!indices.leading || indices.factors.size() != names.size()) continue;
        panels.push_back({indices.place, "variance share of " + indices.metric->name,
                          std::vector<std::vector<stats::Estimate>>(sobol ? 2 : 1)});
        for (const Index& index : indices.factors) {
            panels.back().series[0].push_back(index.first);
            if (sobol) panels.back().series[1].push_back(index.total);
        }
    }
    const Names legend = sobol ? Names{"first order", "total"} : Names{"first order"};
    add_figures(section, "indices-" + slug(label),
                fmt::format("Sensitivity indices for {}, with their intervals.", label), panels,
                [&](auto some) { return interval_figure(some, names, legend); });
}

}  // namespace

void add_indices(const Inquiry& inquiry, const SampledDesign& design, std::span<const Sweep> sweeps,
                 const std::vector<Response>& responses, Section& section) {
    const DesignAnalyst analyst(inquiry, design);
    const std::vector<Indices> found = all_indices(inquiry, analyst, sweeps, responses);
    if (found.empty() || found[0].factors.empty()) {
        section.paragraphs.emplace_back(
            "Too few points of the design are finished to estimate its indices.");
        return;
    }
    const Reach for_sobol = analyst.sobol() ? Reach::terminal : Reach::csv;
    const Reach for_hypercube = analyst.sobol() ? Reach::csv : Reach::terminal;
    Table table{"indices-" + slug(design.label),
                fmt::format("{} indices of {}", analyst.sobol() ? "Sobol" : "Latin hypercube",
                            design.label),
                3,
                {{"metric"},
                 {"subject"},
                 {"factor"},
                 {"points", Reach::page},
                 {"first order", Reach::terminal, true},
                 {"total", for_sobol, true},
                 {"Pearson", std::max(for_hypercube, Reach::page)},
                 {"Spearman", for_hypercube},
                 {"noise", Reach::page},
                 {adjusted_heading(inquiry.analysis.rules), Reach::page},
                 {"finding"}}};
    for (const Metric& metric : inquiry.analysis.metrics)
        add_index_rows(found, metric, inquiry, table);
    table.notes.emplace_back(
        analyst.sobol() ? "Shares of the variance of the points' means: of a factor alone, and "
                          "with its interactions. Seed noise adds to every total."
                        : "First order: the share of the variance of the points' means that a "
                          "factor explains alone.");
    section.tables.push_back(std::move(table));
    add_index_figures(found, analyst.sobol(), design.label, section);
}

}  // namespace sbstlab::report
