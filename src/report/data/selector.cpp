#include "report/data/selector.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace sbstlab::report {
namespace {

void collect_conditions(const Value& map, const std::string& prefix,
                        std::vector<Selector::Condition>& conditions) {
    for (const Value::Entry& entry : map.entries()) {
        if (entry.value.is_map()) {
            collect_conditions(entry.value, prefix + entry.key + ".", conditions);
            continue;
        }
        conditions.push_back({prefix + entry.key, entry.where, entry.value.one_or_many()});
        if (conditions.back().values.empty()) entry.value.fail("the list is empty");
        for (const Value& value : conditions.back().values) value.text();
    }
}

Rows meeting(const Selector& selector, const Runs& runs, RowSpan rows, bool spare_lacking) {
    Rows kept(rows.begin(), rows.end());
    for (const Selector::Condition& condition : selector.conditions) {
        const Factors factors = runs.named(condition.key);
        if (factors.empty() && !spare_lacking) return {};
        for (const Factor* factor : factors) {
            const bool spare = spare_lacking && is_parameter(factor->name);
            // Asked only about the levels that occur, since there can be a million.
            std::vector<signed char> accepted(factor->levels.size(), -1);
            std::erase_if(kept, [&](std::uint32_t row) {
                signed char& known = accepted[factor->codes[row]];
                if (known < 0) {
                    known = (spare && factor->text(row).empty()) ||
                            condition.accepts(factor->text(row), factor->number(row));
                }
                return known == 0;
            });
        }
    }
    return kept;
}

}  // namespace

bool Selector::Condition::accepts(const std::string& text, double number) const {
    return std::ranges::any_of(values, [&](const Value& value) {
        if (value.text() == text) return true;
        if (std::isnan(number)) {
            if (key == "label" || key == "subject" || key == "group") return false;
            // As the spec reads choices and flags.
            const std::string word = lower_case(value.text());
            return word == text || (text == "true" && (word == "yes" || word == "on")) ||
                   (text == "false" && (word == "no" || word == "off"));
        }
        const auto wanted = parse_real(value.text());
        return wanted && std::abs(*wanted - number) <= 1e-12 * std::abs(number);
    });
}

Selector::Selector(const Value& value) : source(value) {
    if (value.is_scalar()) {
        conditions.push_back({"label", value.location(), {value}});
    } else {
        collect_conditions(value, "", conditions);
    }
}

bool Selector::mentions(const Factor& factor) const {
    return std::ranges::any_of(conditions, [&](const Condition& condition) {
        return names_column(condition.key, factor.name);
    });
}

std::string Selector::text() const {
    if (source.is_scalar()) return source.text();
    std::string words;
    for (const Condition& condition : conditions) {
        words += (words.empty() ? "" : " ") + condition.key;
        for (const Value& value : condition.values) {
            words += (&value == condition.values.data() ? "=" : ",") + value.text();
        }
    }
    return words;
}

Rows Selector::pick(const Runs& runs, RowSpan rows) const {
    return meeting(*this, runs, rows, false);
}

Rows Selector::filter(const Runs& runs, RowSpan rows) const {
    return meeting(*this, runs, rows, true);
}

}  // namespace sbstlab::report
