#include "report/data/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <unordered_map>

namespace sbstlab::report {
namespace {

/// The successful runs of the settings that have at least half as many as the fullest.
std::vector<Rows> well_run_settings(const Runs& runs, RowSpan rows) {
    const Groups groups(rows, {&runs.setting()});
    std::vector<Rows> settings(groups.size());
    std::size_t most = 1;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        Rows& kept = settings[i];
        const auto seed = [&](std::uint32_t row) { return runs.seed().number(row); };
        std::ranges::copy_if(groups[i], std::back_inserter(kept),
                             [&](auto row) { return runs.ok(row); });
        std::ranges::sort(kept, {}, seed);
        kept.erase(std::ranges::unique(kept, {}, seed).begin(), kept.end());
        most = std::max(most, kept.size());
    }
    std::erase_if(settings, [&](const Rows& kept) { return 2 * kept.size() < most; });
    return settings;
}

std::vector<SweptFactor> swept_factors(const Runs& runs, RowSpan settings) {
    std::vector<SweptFactor> factors;
    std::set<std::string> seen;
    for (const Factor* column : runs.parameters()) {
        const std::string name = parameter_of(*column);
        if (!column->varies_in(settings)) continue;
        if (!seen.insert(name).second) continue;
        Factors columns;
        std::ranges::copy_if(runs.parameters(), std::back_inserter(columns), [&](const Factor* c) {
            return parameter_of(*c) == name &&
                   (c->varies_in(settings) || !c->text(settings[0]).empty());
        });
        // Under one label, only some settings may have weights.
        const auto unweighted = [&](auto row) { return column->text(row).empty(); };
        const bool mixture = std::ranges::count(runs.results().mixtures, name) > 0 &&
                             std::ranges::none_of(settings, unweighted);
        const Groups groups(settings, columns);
        const auto twin = std::ranges::find_if(factors, [&](const SweptFactor& other) {
            return !mixture && !other.mixture && other.levels.of == groups.membership();
        });
        if (twin == factors.end()) {
            factors.push_back(
                {name, columns, mixture, {groups.membership(), groups.size()}, groups.examples()});
        } else {
            twin->name += " & " + name;
            twin->columns.insert(twin->columns.end(), columns.begin(), columns.end());
        }
    }
    return factors;
}

/// Of tied settings, the one in their midst is least likely to be next to a cliff.
void put_central_first(const Sweep& sweep, std::vector<std::size_t>& tied) {
    std::vector<double> distances(tied.size());
    for (const SweptFactor& factor : sweep.factors) {
        for (const Factor* column : factor.columns) {
            std::vector<double> values;
            values.reserve(tied.size());
            for (const std::size_t i : tied) values.push_back(column->number(sweep.settings[i]));
            const double mean = stats::mean_of(values);
            if (std::isnan(mean)) continue;
            const auto [low, high] = std::ranges::minmax(values);
            const double scale = factor.mixture || high == low ? 1 : high - low;
            for (std::size_t i = 0; i < tied.size(); ++i) {
                distances[i] += std::pow((values[i] - mean) / scale, 2);
            }
        }
    }
    std::swap(tied[0], tied[std::ranges::min_element(distances) - distances.begin()]);
}

}  // namespace

std::string SweptFactor::level_name(std::size_t level) const {
    std::string text;
    for (const Factor* column : columns) {
        const std::string& value = column->text(examples[level]);
        text += (column == columns[0] ? ""
                 : mixture            ? "/"
                                      : " & ") +
                (value.empty() ? "none" : value);
    }
    return text;
}

Sweep::Sweep(const Runs& runs, RowSpan rows)
    : label(runs.label().text(rows[0])), subject(runs.subject().text(rows[0])) {
    const std::vector<Rows> kept = well_run_settings(runs, rows);
    std::unordered_map<std::uint32_t, std::size_t> settings_with_seed;
    for (const Rows& setting : kept) {
        settings.push_back(setting[0]);
        for (const std::uint32_t row : setting) ++settings_with_seed[runs.seed().codes[row]];
    }
    for (const Rows& setting : kept) {
        std::ranges::copy_if(setting, std::back_inserter(grid), [&](std::uint32_t row) {
            return settings_with_seed[runs.seed().codes[row]] == kept.size();
        });
    }
    seeds = kept.empty() ? 0 : grid.size() / kept.size();
    left_out = rows.size() - grid.size();
    factors = swept_factors(runs, settings);
}

bool Sweep::factorial() const {
    double combinations = 1;
    for (const SweptFactor& factor : factors) combinations *= factor.levels.count;
    return combinations == settings.size();
}

Factors Sweep::swept_columns() const {
    Factors columns;
    for (const SweptFactor& factor : factors)
        std::ranges::copy(factor.columns, std::back_inserter(columns));
    return columns;
}

std::optional<stats::Outcomes> Sweep::outcomes(const Runs& runs, const Metric& metric) const {
    if (seeds == 0) return std::nullopt;
    const Gauge gauge(runs, metric);
    stats::Outcomes result(settings.size(), seeds);
    std::vector<double> largest(seeds, -HUGE_VAL);
    for (std::size_t i = 0; i < grid.size(); ++i) {
        result.values[i] = gauge.value(grid[i]);
        if (!std::isfinite(result.values[i])) return std::nullopt;
        largest[i % seeds] = std::max(largest[i % seeds], result.values[i]);
    }
    for (std::size_t i = 0; i < grid.size(); ++i) {
        if (gauge.capped(grid[i])) result.values[i] = largest[i % seeds];
    }
    return result;
}

RowSpan Sweep::held_out(std::size_t setting) const {
    return RowSpan(grid).subspan(setting * seeds + choosing_seeds(), seeds - choosing_seeds());
}

std::vector<std::size_t> Sweep::best(const Runs& runs, const std::vector<Metric>& metrics,
                                     std::vector<std::size_t> candidates) const {
    if (candidates.empty()) {
        candidates.resize(settings.size());
        std::iota(candidates.begin(), candidates.end(), 0);
    }
    for (const Metric& metric : metrics) {
        if (candidates.size() < 2 || metric.better == Metric::Better::neither) continue;
        const auto values = outcomes(runs, metric);
        if (!values) continue;
        const auto cost = [&](std::size_t setting) {
            return as_cost(metric, stats::mean_of(values->of(setting).first(choosing_seeds())));
        };
        const double least = cost(std::ranges::min(candidates, {}, cost));
        std::erase_if(candidates,
                      [&](auto i) { return cost(i) > least + 1e-12 * std::abs(least); });
    }
    if (!candidates.empty()) put_central_first(*this, candidates);
    return candidates;
}

std::vector<Sweep> find_sweeps(const Runs& runs, RowSpan rows) {
    std::vector<Sweep> sweeps;
    const Groups labels(rows, {&runs.label()});
    for (std::size_t label = 0; label < labels.size(); ++label) {
        const Groups subjects(labels[label], {&runs.subject()});
        for (std::size_t subject = 0; subject < subjects.size(); ++subject) {
            if (runs.setting().varies_in(subjects[subject]))
                sweeps.emplace_back(runs, subjects[subject]);
        }
    }
    return sweeps;
}

stats::Levels levels_in(RowSpan rows, const Factors& columns) {
    const Groups groups(rows, columns);
    return {groups.membership(), groups.size()};
}

}  // namespace sbstlab::report
