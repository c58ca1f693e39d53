#include "report/sections/sweeps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/output/cells.hpp"
#include "stats/correlation.hpp"

namespace sbstlab::report {
namespace {

/// Beyond this, the pairs of factors would swamp the table.
constexpr std::size_t most_interacting = 6;

/// Settings change a count by a factor, and its long tail would cost an F test most of its power.
stats::Outcomes on_test_scale(stats::Outcomes outcomes, const Metric& metric) {
    if (metric.kind != Metric::Kind::count) return outcomes;
    for (double& value : outcomes.values) value = std::copysign(std::log1p(std::abs(value)), value);
    return outcomes;
}

Response response_of(const Sweep& sweep, const Metric& metric, stats::Outcomes outcomes,
                     const Runs& runs) {
    const Gauge gauge(runs, metric);
    const std::size_t capped =
        std::ranges::count_if(sweep.grid, [&](auto row) { return gauge.capped(row); });
    Response response{&sweep, &metric, outcomes, capped > 0, 2 * capped > sweep.grid.size()};
    std::ranges::transform(sweep.grid, response.outcomes.values.begin(),
                           [&](auto row) { return gauge.value(row); });
    response.tested = on_test_scale(std::move(outcomes), metric);
    return response;
}

/// Where most runs hit the budget, their cost says little, and would hide an effect on coverage.
int dullness(const Response& response) {
    if (response.terms[0].effect.absent || response.metric->better == Metric::Better::neither)
        return 2;
    return response.mostly_capped ? 1 : 0;
}

Term main_term(std::string name, Term::Kind kind, const Response& response,
               const stats::Levels& levels) {
    const auto [lowest, highest] =
        std::ranges::minmax(stats::level_means(response.outcomes, levels).means());
    const stats::Effect effect = stats::main_effect(response.tested, levels);
    return {std::move(name), kind, effect, stats::undefined, effect.absent ? 0 : highest - lowest};
}

/// Each seed gives a slope of its own, and those are independent.
stats::Estimate trend_of(const Response& response, const Factor& component,
                         const stats::Levels& groups, double alpha) {
    const stats::Outcomes& outcomes = response.outcomes;
    stats::Outcomes weights(outcomes.settings, 1);
    std::ranges::transform(response.sweep->settings, weights.values.begin(),
                           [&](auto row) { return component.number(row); });
    // Only differences within a group count.
    const stats::Outcomes centres = stats::level_means(weights, groups);
    std::vector<double> tenths(outcomes.settings);
    for (std::size_t i = 0; i < tenths.size(); ++i)
        tenths[i] = 10 * (weights.values[i] - centres.values[groups.of[i]]);
    std::vector<double> values(outcomes.settings);
    std::vector<double> slopes(outcomes.seeds);
    for (std::size_t seed = 0; seed < outcomes.seeds; ++seed) {
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = outcomes.of(i)[seed];
        slopes[seed] = stats::slope(tenths, values);
    }
    return stats::Sample(std::move(slopes)).mean_interval(alpha);
}

void add_components(Response& response, const SweptFactor& factor, double alpha) {
    for (const Factor* column : factor.columns) {
        const stats::Levels levels = levels_in(response.sweep->settings, {column});
        if (levels.count < 2) continue;
        Term term = main_term(short_name(column->name), Term::Kind::component, response, levels);
        term.weights = {column};
        if (!term.effect.absent)
            term.trend =
                trend_of(response, *column, levels_in(response.sweep->settings, {}), alpha);
        response.terms.push_back(std::move(term));
    }
}

/// If only one weight of three matters, raising either other one still lowers it. Moving weight
/// between two, with the rest fixed, shows which are interchangeable.
void add_trades(Response& response, const SweptFactor& factor, double alpha) {
    const Factors& columns = factor.columns;
    if (columns.size() < 3 || columns.size() > most_interacting) return;
    for (std::size_t from = 0; from < columns.size(); ++from) {
        for (std::size_t to = from + 1; to < columns.size(); ++to) {
            Factors rest = columns;
            std::erase_if(rest,
                          [&](const Factor* c) { return c == columns[from] || c == columns[to]; });
            const stats::Levels lines = levels_in(response.sweep->settings, rest);
            if (lines.count == factor.levels.count) continue;
            Term term{component_of(*columns[from]) + " to " + component_of(*columns[to]),
                      Term::Kind::trade,
                      stats::nested_effect(response.tested, factor.levels, lines)};
            term.weights = {columns[from], columns[to]};
            if (!term.effect.absent) term.trend = trend_of(response, *columns[to], lines, alpha);
            response.terms.push_back(std::move(term));
        }
    }
}

void find_terms(Response& response, const Inquiry& inquiry) {
    const Sweep& sweep = *response.sweep;
    const auto& factors = sweep.factors;
    const bool sampled =
        std::ranges::count(inquiry.runs.results().designs, sweep.label, &SampledDesign::label) > 0;
    stats::Levels each{std::vector<std::uint32_t>(sweep.settings.size()), sweep.settings.size()};
    std::iota(each.of.begin(), each.of.end(), 0);
    const std::string whole = factors.size() == 1 && !sampled ? factors[0].name : "all settings";
    response.terms.push_back(main_term(whole, Term::Kind::whole, response, each));
    // Otherwise one factor's effect would carry another's.
    if (sampled || !sweep.factorial()) return;
    for (const SweptFactor& factor : factors) {
        if (factors.size() > 1)
            response.terms.push_back(
                main_term(factor.name, Term::Kind::factor, response, factor.levels));
        if (!factor.mixture) continue;
        add_components(response, factor, inquiry.analysis.rules.alpha);
        add_trades(response, factor, inquiry.analysis.rules.alpha);
    }
    for (std::size_t i = 0; i < factors.size() && factors.size() <= most_interacting; ++i) {
        for (std::size_t j = i + 1; j < factors.size(); ++j) {
            response.terms.push_back(
                {factors[i].name + " × " + factors[j].name, Term::Kind::interaction,
                 stats::interaction(response.tested, factors[i].levels, factors[j].levels)});
        }
    }
}

void adjust_terms(std::vector<Response>& responses, const Metric& metric,
                  stats::Adjustment adjustment) {
    std::vector<Term*> family;
    std::vector<double> p;
    for (Response& response : responses) {
        if (response.metric != &metric) continue;
        for (Term& term : response.terms) {
            family.push_back(&term);
            p.push_back(term.effect.p);
        }
    }
    p = stats::adjust(std::move(p), adjustment);
    for (std::size_t i = 0; i < p.size(); ++i) family[i]->adjusted_p = p[i];
}

}  // namespace

std::string Response::title(double alpha) const {
    if (terms[0].effect.absent) return sweep->subject + " (all equal)";
    const bool noise = std::ranges::all_of(terms, [&](const Term& term) {
        return term.adjusted_p > alpha && !term.lacks_seeds(alpha);
    });
    return sweep->subject + (noise ? " (within noise)" : "");
}

std::vector<Response> analyse_sweeps(const Inquiry& inquiry, std::span<const Sweep> sweeps) {
    const std::vector<Metric>& metrics = inquiry.analysis.metrics;
    std::vector<Response> responses(sweeps.size() * metrics.size());
    in_parallel(responses.size(), [&](std::size_t i) {
        const Sweep& sweep = sweeps[i / metrics.size()];
        const Metric& metric = metrics[i % metrics.size()];
        auto outcomes =
            sweep.settings.size() > 1 ? sweep.outcomes(inquiry.runs, metric) : std::nullopt;
        if (!outcomes) return;
        responses[i] = response_of(sweep, metric, std::move(*outcomes), inquiry.runs);
        find_terms(responses[i], inquiry);
    });
    std::erase_if(responses, [](const Response& response) { return !response.sweep; });
    for (const Metric& metric : metrics)
        adjust_terms(responses, metric, inquiry.analysis.rules.adjustment);
    for (auto first = responses.begin(); first != responses.end();) {
        const auto last = std::find_if(first, responses.end(),
                                       [&](const Response& r) { return r.sweep != first->sweep; });
        std::ranges::min_element(first, last, {}, dullness)->leading = true;
        first = last;
    }
    return responses;
}

std::vector<std::size_t> sorted_levels(const SweptFactor& factor) {
    std::vector<std::size_t> levels(factor.levels.count);
    std::iota(levels.begin(), levels.end(), 0);
    const auto number = [&](std::size_t level) {
        return factor.columns[0]->number(factor.examples[level]);
    };
    if (std::ranges::none_of(levels, [&](auto level) { return std::isnan(number(level)); })) {
        std::ranges::stable_sort(levels, {}, number);
    }
    return levels;
}

Cell influence_cell(double adjusted_p, bool absent, double alpha) {
    if (absent) return word_cell("no difference on any seed", Tone::faint);
    if (std::isnan(adjusted_p)) return word_cell("too few seeds to test", Tone::faint);
    if (adjusted_p > alpha) return word_cell("no detectable difference", Tone::faint);
    return word_cell("matters", Tone::good);
}

}  // namespace sbstlab::report
