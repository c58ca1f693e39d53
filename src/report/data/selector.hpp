#pragma once

#include <string>
#include <vector>

#include "core/value.hpp"
#include "report/data/runs.hpp"

namespace sbstlab::report {

/// Picks runs: a label, or a map such as {method: ga, mutation_rate: [0.05, 0.15]}.
struct Selector {
    /// The column that `key` names has one of these values.
    struct Condition {
        std::string key;
        Location where;
        std::vector<Value> values;

        bool accepts(const std::string& text, double number) const;
    };

    Value source;
    std::vector<Condition> conditions;

    Selector() = default;
    explicit Selector(const Value& value);

    bool mentions(const Factor& factor) const;
    /// In words, such as "method=ga mutation_rate=0.15".
    std::string text() const;

    /// The rows that meet every condition.
    Rows pick(const Runs& runs, RowSpan rows) const;
    /// The same, but a condition on a parameter spares the methods that lack it.
    Rows filter(const Runs& runs, RowSpan rows) const;
};

}  // namespace sbstlab::report
