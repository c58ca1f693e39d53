#include "spec/method_entry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/registry.hpp"
#include "spec/design.hpp"
#include "spec/document.hpp"
#include "spec/plan.hpp"
#include "spec/sweep.hpp"

namespace sbstlab {
namespace {

constexpr std::size_t longest_label = 200;

/// A repeated point would count the same runs twice in every statistic.
void refuse_repeated_points(const AxisPoints& axis, const Value& where) {
    std::vector<std::pair<Digest, std::size_t>> points(point_count(axis));
    for (std::size_t row = 0; row < points.size(); ++row) {
        for (const ResultColumn& column : axis) add_cell(points[row].first, cell_at(column, row));
        points[row].second = row;
    }
    std::ranges::sort(points);
    const auto twice = std::ranges::adjacent_find(points, {}, [](auto& at) { return at.first; });
    if (twice == points.end()) return;
    std::vector<std::string> cells;
    for (const auto& column : axis) cells.push_back(show_cell(cell_at(column, twice->second)));
    where.fail(fmt::format("{} is given twice", fmt::join(cells, ", ")));
}

AxisPoints read_axis(const std::string& prefix, const Parameter& parameter, const Value& value) {
    AxisPoints axis = columns_of(prefix, parameter, read_sweep(parameter, value));
    refuse_repeated_points(axis, value);
    return axis;
}

/// Collects the axes that several parameters share, each under the name of its parameters.
class JointAxes {
public:
    JointAxes(const Method& method, const Value& item) : method_(&method), item_(item) {}

    void add_design(const SampledDesign& design) {
        for (const std::string& name : design.factors) {
            if (const auto given = item_.find(name)) given->fail("the design varies it already");
            axis_of_[name] = axes_.size();
        }
        axes_.push_back(design.points);
    }

    void add_zip(const Value& group) {
        std::vector<std::string> names;
        std::ranges::transform(method_->parameters, std::back_inserter(names), &Parameter::name);
        if (group.items().size() < 2) group.fail("name at least two parameters");
        AxisPoints axis;
        for (const Value& name : group.items()) {
            const Parameter& parameter = method_->parameters[name.choice(names)];
            const auto given = item_.find(parameter.name);
            if (!given) name.fail(fmt::format("'{}' is given no values here", parameter.name));
            if (!axis_of_.emplace(parameter.name, axes_.size()).second) {
                name.fail(fmt::format("'{}' is zipped twice", parameter.name));
            }
            const auto values = read_sweep(parameter, *given);
            if (!axis.empty() && values.size() != point_count(axis)) {
                given->fail(fmt::format("has {} values, but is zipped with {}, which has {}",
                                        values.size(), group.items()[0].text(), point_count(axis)));
            }
            std::ranges::move(columns_of("param.", parameter, values), std::back_inserter(axis));
        }
        refuse_repeated_points(axis, group);
        axes_.push_back(std::move(axis));
    }

    /// The parameter's own axis, or the shared one if it is the first to ask, or else nothing.
    AxisPoints take(const Parameter& parameter) {
        if (const auto joint = axis_of_.find(parameter.name); joint != axis_of_.end()) {
            return std::exchange(axes_[joint->second], {});
        }
        const auto given = item_.find(parameter.name);
        return given ? read_axis("param.", parameter, *given)
                     : columns_of("param.", parameter, {parameter.fallback});
    }

private:
    const Method* method_;
    Value item_;
    std::vector<AxisPoints> axes_;
    std::map<std::string, std::size_t> axis_of_;
};

std::vector<AxisPoints> read_parameter_axes(const MethodEntry& entry, const Value& item) {
    JointAxes joint(*entry.method, item);
    if (entry.design) joint.add_design(*entry.design);
    if (const auto zip = item.find("zip")) {
        const bool several = !zip->items().empty() && zip->items().front().is_list();
        for (const Value& group : several ? zip->items() : std::vector{*zip}) joint.add_zip(group);
    }
    std::vector<AxisPoints> axes;
    for (const Parameter& parameter : entry.method->parameters) {
        if (auto axis = joint.take(parameter); !axis.empty()) axes.push_back(std::move(axis));
    }
    return axes;
}

std::string read_label(const Value& item, const Method& method) {
    const auto label = item.find("label");
    if (!label) return method.name;
    if (label->text().empty() || label->text().size() > longest_label) {
        label->fail(fmt::format("must have 1 to {} bytes", longest_label));
    }
    return label->text();
}

}  // namespace

Value method_item_as_map(const Value& item) {
    return item.is_map() ? item : with_entry(Value::empty(item.location(), ""), "method", item);
}

MethodEntry read_method_entry(const Study& study, const Value& given, const Value& budget) {
    const Value item = method_item_as_map(given);
    MethodEntry entry;
    entry.method = &find_method(study.name, item.at("method"));
    const auto& parameters = entry.method->parameters;
    std::vector<std::string> keys{"method", "label", "subjects", "budget", "zip", "design"};
    std::ranges::transform(parameters, std::back_inserter(keys), &Parameter::name);
    item.allow_keys(keys);

    const Value own_budget = item.find("budget").value_or(budget);
    entry.sweep = {entry.method->name, read_label(item, *entry.method), read_budget(own_budget)};
    if (const auto design = item.find("design")) {
        entry.design = read_design(parameters, *design);
        entry.design->label = entry.sweep.label;
    }
    std::ranges::move(read_parameter_axes(entry, item), std::back_inserter(entry.sweep.axes));

    entry.resolved = with_text(item, "label", entry.sweep.label);
    if (!own_budget.is_empty()) entry.resolved = with_entry(entry.resolved, "budget", own_budget);
    entry.resolved =
        with_defaults(entry.resolved, parameters, entry.design.value_or(SampledDesign{}).factors);
    return entry;
}

std::vector<AxisPoints> read_budget(const Value& budget) {
    std::vector<AxisPoints> axes;
    if (budget.is_empty() && budget.name().empty()) return axes;
    if (!budget.is_map() || budget.entries().empty()) {
        budget.fail("expected a map such as {generations: 200} or {evaluations: 20000}");
    }
    budget.allow_keys({"generations", "evaluations"});
    for (const auto& [name, least] : {std::pair{"generations", 0.0}, {"evaluations", 1.0}}) {
        if (const auto given = budget.find(name)) {
            const Parameter limit{name, Parameter::Kind::integer, {}, {}, least, 1e15};
            axes.push_back(read_axis("budget.", limit, *given));
        }
    }
    return axes;
}

Value with_defaults(Value map, const std::vector<Parameter>& parameters,
                    const std::vector<std::string>& skipped) {
    for (const Parameter& parameter : parameters) {
        if (map.find(parameter.name) || std::ranges::count(skipped, parameter.name) > 0) continue;
        const std::string text = parameter.show(parameter.fallback);
        map = parameter.kind == Parameter::Kind::weights
                  ? with_entry(map, parameter.name, parse_document(text, "default"))
                  : with_text(map, parameter.name, text);
    }
    return map;
}

}  // namespace sbstlab
