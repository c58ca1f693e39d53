#include "report/data/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sbstlab::report {
namespace {

using Words = std::vector<std::string>;

const Words& test_names() {
    static const Words names{"mann-whitney", "log-rank", "welch", "z", "pooled-z"};
    return names;
}

const Words& statistic_names() {
    static const Words names{"mean", "median", "sd", "variance", "min", "max"};
    return names;
}

const Words& verdict_names() {
    static const Words names{"reproduced", "contradicted", "inconclusive"};
    return names;
}

/// What stands under an optional key that takes one item or a list.
std::vector<Value> items_at(const Value& map, std::string_view key) {
    const auto found = map.find(key);
    return found && !found->is_empty() ? found->one_or_many() : std::vector<Value>();
}

template <class Enum>
std::vector<Enum> choices_at(const Value& map, std::string_view key, const Words& names) {
    std::vector<Enum> chosen;
    for (const Value& item : items_at(map, key)) {
        const auto choice = static_cast<Enum>(item.choice(names));
        if (std::ranges::count(chosen, choice) == 0) chosen.push_back(choice);
    }
    return chosen;
}

std::string text_at(const Value& map, std::string_view key, const std::string& otherwise = {}) {
    const auto found = map.find(key);
    return found ? found->text() : otherwise;
}

std::optional<Selector> selector_at(const Value& map, std::string_view key) {
    const auto found = map.find(key);
    return found ? std::optional(Selector(*found)) : std::nullopt;
}

Unit unit_at(const Value& map, const Words& names) {
    const auto found = map.find("by");
    return found ? static_cast<Unit>(found->choice(names)) : Unit::subject;
}

Metric read_metric(const Value& name, const std::vector<Metric>& known) {
    Words names(known.size());
    std::ranges::transform(known, names.begin(), &Metric::name);
    return known[name.choice(names)];
}

std::vector<Metric> metrics_at(const Value& map, std::string_view key,
                               const std::vector<Metric>& known) {
    std::vector<Metric> metrics;
    for (const Value& item : items_at(map, key)) {
        metrics.push_back(read_metric(item, known));
        if (std::ranges::count(metrics, metrics.back().name, &Metric::name) > 1) {
            item.fail(fmt::format("'{}' is listed twice", item.text()));
        }
    }
    return metrics;
}

/// A cost that can be capped leads, since it still tells methods apart when all of them succeed.
/// Of a budget's units, evaluations are the one that is fair across methods.
std::vector<Metric> headline_metrics(const std::vector<Metric>& known) {
    std::vector<Metric> metrics;
    std::ranges::copy_if(known, std::back_inserter(metrics), &Metric::headline);
    if (metrics.empty()) metrics.push_back(known.front());
    // A study that declares a quality first, such as the least value found, means that to lead.
    if (metrics.front().censored_unless.empty() && metrics.front().kind == Metric::Kind::real)
        return metrics;
    std::ranges::stable_partition(metrics,
                                  [](const Metric& m) { return !m.censored_unless.empty(); });
    std::ranges::stable_partition(metrics, [](const Metric& m) {
        return m.name == "evaluations" && !m.censored_unless.empty();
    });
    return metrics;
}

Layout read_layout(const Value& item, const Analysis& analysis, const std::vector<Metric>& known) {
    item.allow_keys({"name", "title", "where", "rows", "columns", "pool", "metrics", "statistics",
                     "over", "test", "baseline"});
    Layout layout;
    layout.name = text_at(item, "name", fmt::format("table-{}", analysis.tables.size() + 1));
    if (std::ranges::count(analysis.tables, layout.name, &Layout::name) > 0) {
        item.fail(fmt::format("two tables are named '{}'", layout.name));
    }
    layout.title = text_at(item, "title", layout.name);
    layout.where = selector_at(item, "where").value_or(Selector());
    layout.rows = items_at(item, "rows");
    layout.columns = items_at(item, "columns");
    layout.pool = items_at(item, "pool");
    layout.metrics = metrics_at(item, "metrics", known);
    if (layout.metrics.empty()) layout.metrics = analysis.metrics;
    const auto statistics = choices_at<Statistic>(item, "statistics", statistic_names());
    if (!statistics.empty()) layout.statistics = statistics;
    layout.tests = choices_at<Test>(item, "test", test_names());
    layout.baseline = selector_at(item, "baseline");
    if (layout.baseline && layout.tests.empty()) layout.tests = {Test::mann_whitney};
    if (const auto over = item.find("over")) {
        layout.over_subjects = over->choice({"run", "subject"}) == 1;
        if (layout.over_subjects && !layout.tests.empty())
            over->fail("tests compare runs, so they need a table of their own");
    }
    return layout;
}

Correlation read_correlation(const Value& item, const std::vector<Metric>& known) {
    item.allow_keys({"x", "y", "where", "by"});
    if (items_at(item, "x").empty()) item.fail("'x' must name one or more metrics");
    return {metrics_at(item, "x", known), read_metric(item.at("y"), known),
            selector_at(item, "where").value_or(Selector()), unit_at(item, {"subject", "group"})};
}

void read_ranges(const Value& map, const std::string& prefix, std::vector<Claim::Range>& ranges) {
    if (map.entries().empty()) map.fail("give a parameter and its range, such as [0.2, 0.3]");
    for (const Value::Entry& entry : map.entries()) {
        if (entry.value.is_map()) {
            read_ranges(entry.value, prefix + entry.key + ".", ranges);
            continue;
        }
        const std::vector<Value>& ends = entry.value.items();
        if (ends.size() != 2) entry.value.fail("give the range as [lowest, highest]");
        const double low = ends[0].real();
        ranges.push_back({prefix + entry.key, entry.where, low, ends[1].real(low)});
    }
}

/// Reads the keys that say what is claimed, and returns their names.
Words read_statement(const Value& item, Claim& claim) {
    if (const auto order = item.find("order")) {
        if (order->items().size() < 2) order->fail("list two or more, the best first");
        for (const Value& side : order->items()) claim.sides.emplace_back(side);
        for (std::size_t i = 1; i < claim.sides.size(); ++i) claim.pairs.emplace_back(i - 1, i);
        return {"order", "spread"};
    }
    if (const auto better = item.find("better")) {
        claim.sides.emplace_back(*better);
        for (const Value& side : item.at("than").one_or_many()) {
            claim.pairs.emplace_back(0, claim.sides.size());
            claim.sides.emplace_back(side);
        }
        if (claim.pairs.empty()) item.at("than").fail("the list is empty");
        return {"better", "than", "spread"};
    }
    if (!item.find("value") && !item.find("gain") && !item.find("best")) {
        item.fail("a claim needs one of the keys order, better, value, gain and best");
    }
    claim.sides.emplace_back(item.at("of"));
    if (const auto best = item.find("best")) {
        claim.kind = Claim::Kind::best;
        read_ranges(*best, "", claim.ranges);
        return {"of", "best"};
    }
    claim.tolerance = item.at("tolerance").real(0);
    if (const auto value = item.find("value")) {
        claim.kind = Claim::Kind::value;
        claim.value = value->real();
        return {"of", "value", "tolerance"};
    }
    claim.kind = Claim::Kind::gain;
    claim.value = item.at("gain").real();
    claim.sides.emplace_back(item.at("over"));
    if (const auto relative = item.find("relative")) claim.relative = relative->boolean();
    return {"of", "gain", "over", "relative", "tolerance"};
}

Claim read_claim(const Value& item, const std::vector<Metric>& known) {
    const auto with_common = [](Words keys) {
        keys.insert(keys.end(),
                    {"name", "published", "metric", "where", "by", "at_least", "expect"});
        return keys;
    };
    item.allow_keys(with_common({"order", "better", "than", "of", "value", "gain", "over",
                                 "relative", "tolerance", "best", "spread"}));
    Claim claim{item};
    item.allow_keys(with_common(read_statement(item, claim)));
    claim.name = item.at("name").text();
    claim.published = text_at(item, "published");
    claim.metric = read_metric(item.at("metric"), known);
    if (const auto spread = item.find("spread"); spread && spread->boolean()) {
        claim.of_spread = true;
        claim.metric = {claim.metric.name, Metric::Kind::real, Metric::Better::lower};
    }
    if (claim.kind != Claim::Kind::value && claim.metric.better == Metric::Better::neither) {
        item.at("metric").fail(fmt::format("'{}' has no better direction", claim.metric.name));
    }
    claim.where = selector_at(item, "where").value_or(Selector());
    claim.by = unit_at(item, {"subject", "group", "all"});
    if (claim.kind == Claim::Kind::best && claim.by != Unit::subject) {
        item.at("by").fail("a best setting is judged by subject");
    }
    if (const auto count = item.find("at_least")) claim.at_least = count->integer(1);
    if (const auto expected = item.find("expect")) {
        claim.expected = static_cast<Verdict>(expected->choice(verdict_names()));
    }
    return claim;
}

std::optional<Selector> read_substitutes(const Value& value) {
    if (value.is_scalar()) return value.boolean() ? std::optional(Selector()) : std::nullopt;
    if (value.is_map()) return Selector(value);
    return Selector(
        Value::map(value.location(), value.name(), {{"subject", value.location(), value}}));
}

}  // namespace

const std::string& name_of(Test test) { return test_names()[static_cast<std::size_t>(test)]; }

const std::string& name_of(Statistic statistic) {
    return statistic_names()[static_cast<std::size_t>(statistic)];
}

const std::string& name_of(Verdict verdict) {
    return verdict_names()[static_cast<std::size_t>(verdict)];
}

Analysis read_analysis(const Value& analysis, const std::vector<Metric>& metrics) {
    const Value map = analysis.is_empty() ? Value::map({}, "", {}) : analysis;
    map.allow_keys({"baseline", "where", "metrics", "test", "alpha", "adjust", "family", "tables",
                    "correlations", "claims", "substitutes"});
    const std::vector<Metric> known = with_seconds(metrics);
    Analysis result{selector_at(map, "where").value_or(Selector()), selector_at(map, "baseline")};
    result.rules.tests = choices_at<Test>(map, "test", test_names());
    if (const auto alpha = map.find("alpha")) result.rules.alpha = alpha->real(1e-6, 0.2);
    if (const auto adjust = map.find("adjust")) {
        result.rules.adjustment =
            static_cast<stats::Adjustment>(adjust->choice({"holm", "benjamini-hochberg", "none"}));
    }
    if (const auto family = map.find("family"))
        result.rules.by_subject = family->choice({"table", "subject"}) == 1;
    result.metrics = metrics_at(map, "metrics", known);
    if (result.metrics.empty()) result.metrics = headline_metrics(known);
    std::ranges::stable_partition(result.metrics, [](const Metric& metric) {
        return metric.better != Metric::Better::neither;
    });
    for (const Value& item : items_at(map, "tables")) {
        result.tables.push_back(read_layout(item, result, known));
    }
    for (const Value& item : items_at(map, "correlations")) {
        result.correlations.push_back(read_correlation(item, known));
    }
    for (const Value& item : items_at(map, "claims")) {
        result.claims.push_back(read_claim(item, known));
        if (std::ranges::count(result.claims, result.claims.back().name, &Claim::name) > 1) {
            item.fail(fmt::format("two claims are named '{}'", result.claims.back().name));
        }
    }
    if (const auto value = map.find("substitutes")) result.substitutes = read_substitutes(*value);
    return result;
}

}  // namespace sbstlab::report
