#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "report/data/analysis.hpp"
#include "report/report.hpp"

namespace sbstlab::report {
namespace {

constexpr std::size_t most_values_listed = 30;

/// Every name and value that a plan's runs will have.
class Vocabulary {
public:
    explicit Vocabulary(const PlanOutline& plan) : plan_(plan) {
        for (const PlanOutline::Entry& entry : plan.entries) {
            auto& axes = entries_.emplace_back();
            axes.push_back({single("method", entry.method), single("label", entry.label)});
            for (const AxisPoints& axis : entry.axes) axes.emplace_back(axis.begin(), axis.end());
            for (const Axis& axis : axes) {
                for (const Factor& column : axis) keys_.insert(short_name(column.name));
            }
        }
    }

    /// A factor to lay a table out by.
    void check_factor(const Value& name) const {
        if (name.text() != "setting") check_key(name.text(), name.location());
    }

    void check(const Selector& selector) const {
        for (const Selector::Condition& condition : selector.conditions) {
            check_key(condition.key, condition.where);
            for (const Value& value : condition.values) {
                if (condition.key == "seed") {
                    value.integer();
                } else {
                    check_value({condition.key, condition.where, {value}});
                }
            }
        }
    }

    /// The selector must pick one label, and one setting of it if the `free` keys are ignored.
    void check_single(const Selector& selector, const std::vector<Value>& free) const {
        check_one_label(selector);
        std::set<std::string> open;
        for (const Factor* column : varying(selector)) {
            const auto frees = [&](const Value& key) {
                return key.text() == "setting" || names_column(key.text(), column->name);
            };
            if (std::ranges::none_of(free, frees)) open.insert(parameter_of(*column));
        }
        if (open.empty()) return;
        selector.source.fail(fmt::format("'{}' matches several settings; add a value for {}",
                                         selector.text(), fmt::join(open, " and ")));
    }

    void check_one_label(const Selector& selector) const {
        check(selector);
        std::set<std::string> labels;
        for (const Entry* entry : matching(selector)) labels.insert(entry->front()[1].text(0));
        if (labels.size() == 1) return;
        selector.source.fail(
            labels.empty() ? fmt::format("'{}' matches no setting", selector.text())
                           : fmt::format("'{}' matches several settings; add a label, one of: {}",
                                         selector.text(), fmt::join(labels, ", ")));
    }

    /// The parameters that differ between the settings that a selector matches.
    Factors varying(const Selector& selector) const {
        Factors columns;
        std::map<std::string, std::string> first_seen;
        for (const Entry* entry : matching(selector)) {
            for (const Axis& axis : *entry) {
                const Rows points = matching_points(selector, axis);
                for (const Factor& column : axis) {
                    const std::string& text = column.text(points[0]);
                    if (first_seen.try_emplace(column.name, text).first->second != text ||
                        column.varies_in(points)) {
                        columns.push_back(&column);
                    }
                }
            }
        }
        return columns;
    }

private:
    using Axis = std::vector<Factor>;
    /// Its first axis holds the method and the label.
    using Entry = std::vector<Axis>;

    static Factor single(const std::string& name, const std::string& text) {
        return Factor({name, TextColumn{{text}, {0}}});
    }

    void check_key(const std::string& key, const Location& where) const {
        const auto named = [&](const std::string& known) {
            return names_column(key, known) || names_column(key, "param." + known);
        };
        if (key != "param" && std::ranges::any_of(keys_, named)) return;
        throw InputError(where, unknown_name("key", key, {keys_.begin(), keys_.end()}));
    }

    void check_value(const Selector::Condition& condition) const {
        std::vector<std::string> known;
        bool found = false;
        const auto offer = [&](const std::string& text, double number) {
            found = found || condition.accepts(text, number);
            if (known.size() < most_values_listed && std::ranges::count(known, text) == 0) {
                known.push_back(text);
            }
        };
        for (const PlanOutline::Subject& subject : plan_.subjects) {
            const std::string& group = subject.group.empty() ? subject.name : subject.group;
            if (condition.key == "subject") offer(subject.name, not_applicable);
            if (condition.key == "group") offer(group, not_applicable);
        }
        for (const Entry& entry : entries_) {
            for (const Axis& axis : entry) {
                for (const Factor& column : axis) {
                    if (!names_column(condition.key, column.name)) continue;
                    for (std::size_t i = 0; i < column.levels.size(); ++i) {
                        offer(column.levels[i], column.numbers[i]);
                    }
                }
            }
        }
        const Value& value = condition.values[0];
        if (!found)
            throw InputError(value.location(), unknown_name(condition.key, value.text(), known));
    }

    static Rows matching_points(const Selector& selector, const Axis& axis) {
        Rows points(axis.empty() ? 1 : axis[0].codes.size());
        std::iota(points.begin(), points.end(), 0);
        for (const Selector::Condition& condition : selector.conditions) {
            for (const Factor& column : axis) {
                if (!names_column(condition.key, column.name)) continue;
                std::erase_if(points, [&](std::uint32_t point) {
                    return !condition.accepts(column.text(point), column.number(point));
                });
            }
        }
        return points;
    }

    static bool has_key(const Entry& entry, const std::string& key) {
        if (key == "subject" || key == "group" || key == "seed") return true;
        return std::ranges::any_of(entry, [&](const Axis& axis) {
            return std::ranges::any_of(axis,
                                       [&](const Factor& c) { return names_column(key, c.name); });
        });
    }

    std::vector<const Entry*> matching(const Selector& selector) const {
        std::vector<const Entry*> found;
        for (const Entry& entry : entries_) {
            const auto applies = [&](const auto& condition) {
                return has_key(entry, condition.key);
            };
            const auto fails = [&](const Axis& axis) {
                return matching_points(selector, axis).empty();
            };
            if (std::ranges::all_of(selector.conditions, applies) &&
                std::ranges::none_of(entry, fails)) {
                found.push_back(&entry);
            }
        }
        return found;
    }

    const PlanOutline& plan_;
    std::vector<Entry> entries_;
    std::set<std::string> keys_{"subject", "group", "method", "label", "seed"};
};

void check_layout(const Layout& layout, const Vocabulary& vocabulary) {
    vocabulary.check(layout.where);
    std::vector<Value> keys;
    for (const auto* list : {&layout.rows, &layout.columns, &layout.pool}) {
        for (const Value& key : *list) {
            vocabulary.check_factor(key);
            if (std::ranges::count(keys, key.text(), &Value::text) > 0) {
                key.fail(fmt::format("'{}' may stand once in rows, columns and pool", key.text()));
            }
            keys.push_back(key);
        }
    }
    if (!layout.baseline) return;
    for (const Selector::Condition& condition : layout.where.conditions) {
        if (condition.values.size() == 1) keys.push_back(Value::scalar({}, "", condition.key));
    }
    vocabulary.check_single(*layout.baseline, keys);
}

void check_claim(const Claim& claim, const Vocabulary& vocabulary) {
    vocabulary.check(claim.where);
    for (const Selector& side : claim.sides) vocabulary.check_one_label(side);
    const Factors swept = vocabulary.varying(claim.sides[0]);
    for (const Claim::Range& range : claim.ranges) {
        std::vector<std::string> numeric;
        for (const Factor* column : swept) {
            if (!std::isnan(column->number(0))) numeric.push_back(short_name(column->name));
        }
        if (std::ranges::count(numeric, short_name(range.key)) == 0) {
            throw InputError(range.where, unknown_name("swept number", range.key, numeric));
        }
    }
}

}  // namespace

void check_analysis(const Value& analysis, const PlanOutline& plan,
                    const std::vector<DetailTable>& details) {
    const Analysis read = read_analysis(analysis, plan.metrics, details);
    if (analysis.is_empty()) return;
    const Vocabulary vocabulary(plan);
    vocabulary.check(read.where);
    if (read.baseline) vocabulary.check_single(*read.baseline, {});
    if (read.substitutes) vocabulary.check(*read.substitutes);
    for (const Layout& layout : read.tables) check_layout(layout, vocabulary);
    for (const Correlation& correlation : read.correlations) vocabulary.check(correlation.where);
    for (const Claim& claim : read.claims) check_claim(claim, vocabulary);
}

}  // namespace sbstlab::report
