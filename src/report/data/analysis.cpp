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

bool flag_at(const Value& map, std::string_view key) {
    const auto found = map.find(key);
    return found && found->boolean();
}

Words read_ordering(const Value& item, Claim& claim) {
    claim.of_spread = flag_at(item, "spread");
    if (claim.of_spread) claim.metric.better = Metric::Better::lower;
    if (claim.of_spread) claim.metric.kind = Metric::Kind::real;
    if (const auto order = item.find("order")) {
        if (order->items().size() < 2) order->fail("list two or more, the best first");
        for (const Value& side : order->items()) claim.sides.emplace_back(side);
        for (std::size_t i = 1; i < claim.sides.size(); ++i) claim.pairs.emplace_back(i - 1, i);
        return {"order", "spread"};
    }
    claim.sides.emplace_back(item.at("better"));
    for (const Value& side : item.at("than").one_or_many()) {
        claim.pairs.emplace_back(0, claim.sides.size());
        claim.sides.emplace_back(side);
    }
    if (claim.pairs.empty()) item.at("than").fail("the list is empty");
    return {"better", "than", "spread"};
}

Words read_gain(const Value& item, Claim& claim) {
    claim.sides.emplace_back(item.at("over"));
    claim.relative = flag_at(item, "relative");
    if (!item.find("exceeds")) {
        claim.kind = Claim::Kind::gain;
        claim.value = item.at("gain").real();
        claim.tolerance = item.at("tolerance").real(0);
        return {"of", "over", "relative", "gain", "tolerance"};
    }
    claim.kind = Claim::Kind::excess;
    for (const Value& smaller : items_at(item, "exceeds")) {
        smaller.allow_keys({"of", "over"});
        claim.sides.emplace_back(smaller.at("of"));
        claim.sides.emplace_back(smaller.at("over"));
    }
    if (claim.sides.size() == 2) item.at("exceeds").fail("give another gain, as {of: B, over: A}");
    return {"of", "over", "relative", "exceeds"};
}

Words read_trends(const Value& item, const std::vector<Metric>& known, Claim& claim) {
    claim.kind = Claim::Kind::correlation;
    if (claim.by == Unit::all) item.at("by").fail("a correlation needs several points");
    const std::vector<Metric> candidates =
        claim.by == Unit::thing ? std::vector<Metric>{{claim.things->drawing.order}} : known;
    for (const bool rises : {true, false}) {
        for (Metric& with : metrics_at(item, rises ? "rises_with" : "falls_with", candidates))
            claim.trends.push_back({std::move(with), rises});
    }
    if (claim.trends.empty()) item.fail("'rises_with' or 'falls_with' must name a metric");
    if (const auto name = item.find("coefficient"))
        claim.coefficient = static_cast<stats::Coefficient>(name->choice({"pearson", "spearman"}));
    return {"of", "rises_with", "falls_with", "coefficient"};
}

/// Reads the keys that say what is claimed, and returns their names.
Words read_statement(const Value& item, const std::vector<Metric>& known, Claim& claim) {
    const auto has = [&](const Words& keys) {
        return std::ranges::any_of(keys, [&](auto& key) { return item.find(key).has_value(); });
    };
    if (has({"order", "better"})) return read_ordering(item, claim);
    if (!has({"value", "gain", "exceeds", "rises_with", "falls_with", "best"})) {
        item.fail(
            "a claim needs one of the keys order, better, value, gain, exceeds, rises_with, "
            "falls_with and best");
    }
    claim.sides.emplace_back(item.at("of"));
    if (has({"gain", "exceeds"})) return read_gain(item, claim);
    if (has({"rises_with", "falls_with"})) return read_trends(item, known, claim);
    if (const auto best = item.find("best")) {
        claim.kind = Claim::Kind::best;
        if (claim.by != Unit::subject) item.at("by").fail("a best setting is judged by subject");
        if (claim.things) item.at("metric").fail("a best setting is chosen by a metric of runs");
        read_ranges(*best, "", claim.ranges);
        return {"of", "best"};
    }
    claim.kind = Claim::Kind::value;
    claim.value = item.at("value").real();
    claim.tolerance = item.at("tolerance").real(0);
    return {"of", "value", "tolerance"};
}

/// All the things in the study's table of detections, if it has one.
std::optional<Claim::Things> things_in(const std::vector<DetailTable>& details) {
    for (std::size_t table = 0; table < details.size(); ++table) {
        for (const Drawing& drawing : details[table].drawings) {
            if (drawing.kind == Drawing::Kind::detections) return Claim::Things{table, drawing};
        }
    }
    return std::nullopt;
}

void read_things(const Value& item, Unit by, Claim::Things& things) {
    const std::string& noun = things.drawing.x;
    if (const auto statistic = item.find("statistic")) {
        if (by == Unit::thing)
            statistic->fail(fmt::format("'by: {}' leaves nothing to sum up", noun));
        things.statistic = static_cast<Statistic>(statistic->choice(statistic_names()));
    }
    const auto chosen = item.find(noun + "s");
    if (!chosen) return;
    if (!chosen->is_map()) {
        for (const Value& name : chosen->one_or_many()) things.names.insert(name.text());
        if (things.names.empty()) chosen->fail("the list is empty");
        return;
    }
    chosen->allow_keys({"rarest", "except_rarest"});
    if (const auto count = chosen->find("except_rarest")) things.except_rarest = count->integer(0);
    if (const auto count = chosen->find("rarest")) things.rarest = count->integer(1);
}

Words joined(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Claim read_claim(const Value& item, const std::vector<Metric>& known,
                 const std::optional<Claim::Things>& things) {
    const Words common{"name", "published", "metric", "where",
                       "by",   "at_least",  "at_cap", "expect"};
    const Words thing_keys = things ? Words{things->drawing.x + "s", "statistic"} : Words();
    item.allow_keys(
        joined(joined(common, thing_keys),
               {"order", "better", "than", "spread", "of", "over", "value", "gain", "relative",
                "tolerance", "exceeds", "rises_with", "falls_with", "coefficient", "best"}));
    Claim claim{.name = item.at("name").text(), .published = text_at(item, "published")};
    std::vector<Metric> metrics = known;
    if (things) metrics.push_back({things->drawing.y, Metric::Kind::real, Metric::Better::lower});
    claim.metric = read_metric(item.at("metric"), metrics);
    Words units{"subject", "group", "all"};
    if (things && claim.metric.name == things->drawing.y) {
        claim.things = things;
        units.push_back(things->drawing.x);
    }
    claim.by = unit_at(item, units);
    if (claim.things) read_things(item, claim.by, *claim.things);
    item.allow_keys(joined(joined(common, claim.things ? thing_keys : Words()),
                           read_statement(item, known, claim)));
    if (claim.kind != Claim::Kind::value && claim.kind != Claim::Kind::correlation &&
        claim.metric.better == Metric::Better::neither) {
        item.at("metric").fail(fmt::format("'{}' has no better direction", claim.metric.name));
    }
    claim.where = selector_at(item, "where").value_or(Selector());
    claim.at_cap = flag_at(item, "at_cap");
    if (const auto count = item.find("at_least")) claim.at_least = count->integer(1);
    if (const auto expected = item.find("expect"))
        claim.expected = static_cast<Verdict>(expected->choice(verdict_names()));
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

std::size_t Claim::checks_per_case() const {
    if (kind == Kind::excess) return sides.size() / 2 - 1;
    return std::max({pairs.size(), trends.size(), std::size_t{1}});
}

Analysis read_analysis(const Value& analysis, const std::vector<Metric>& metrics,
                       const std::vector<DetailTable>& details) {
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
        result.claims.push_back(read_claim(item, known, things_in(details)));
        if (std::ranges::count(result.claims, result.claims.back().name, &Claim::name) > 1) {
            item.fail(fmt::format("two claims are named '{}'", result.claims.back().name));
        }
    }
    if (const auto value = map.find("substitutes")) result.substitutes = read_substitutes(*value);
    return result;
}

}  // namespace sbstlab::report
