#pragma once

#include <optional>

#include "core/results.hpp"
#include "core/study.hpp"

namespace sbstlab {

/// One item of a spec's `methods`.
struct MethodEntry {
    const Method* method = nullptr;
    PlanOutline::Entry sweep;
    std::optional<SampledDesign> design;
    /// The item as a map, with its label, budget and every default filled in.
    Value resolved;
};

/// `ga` means `{method: ga}`.
Value method_item_as_map(const Value& item);

/// `budget` applies unless the item has its own.
MethodEntry read_method_entry(const Study& study, const Value& item, const Value& budget);

/// One axis for each limit that the map gives.
std::vector<AxisPoints> read_budget(const Value& budget);

/// The map with every parameter that it lacks set to the default, except those in `skipped`.
Value with_defaults(Value map, const std::vector<Parameter>& parameters,
                    const std::vector<std::string>& skipped = {});

}  // namespace sbstlab
