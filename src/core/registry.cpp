#include "core/registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "core/text.hpp"

namespace sbstlab {
namespace {

template <class Item>
std::deque<Item>& registered() {
    static std::deque<Item> items;
    return items;
}

template <class Item>
std::vector<const Item*> sorted_by_name() {
    std::vector<const Item*> items;
    for (const Item& item : registered<Item>()) items.push_back(&item);
    std::ranges::sort(items, {}, &Item::name);
    return items;
}

template <class Item>
const Item& find_named(const std::vector<const Item*>& items, std::string_view what,
                       const Value& name) {
    std::vector<std::string> names;
    for (const Item* item : items) {
        if (item->name == lower_case(name.text())) return *item;
        names.push_back(item->name);
    }
    throw InputError(name.location(), unknown_name(what, name.text(), names));
}

void refuse_registration(const std::string& reason) {
    if (!loading_plugin()) throw std::logic_error(reason);
    loading_plugin()->refusal = reason;
}

/// Two parameters of one name would share a column.
void check_parameter_names(const Method& method) {
    std::set<std::string> keys{"method", "label", "subjects", "budget", "zip", "design"};
    for (const Parameter& parameter : method.parameters) {
        if (keys.insert(parameter.name).second) continue;
        refuse_registration(
            fmt::format("the method '{}' has the key '{}' twice; rename a parameter", method.name,
                        parameter.name));
    }
}

}  // namespace

std::optional<LoadingPlugin>& loading_plugin() {
    static std::optional<LoadingPlugin> plugin;
    return plugin;
}

bool admits_name(std::string_view what, const std::string& name, bool is_taken) {
    const bool is_plain =
        !name.empty() &&
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_+") == std::string::npos;
    if (is_plain && !is_taken) return true;
    refuse_registration(fmt::format(
        "the {} '{}' needs another name: {}", what, name,
        is_taken ? "that one is taken" : "use lower-case letters, digits, '-', '_' and '+'"));
    return false;
}

Registration::Registration(Study study) {
    const bool is_taken = std::ranges::count(registered<Study>(), study.name, &Study::name) > 0;
    if (admits_name("study", study.name, is_taken)) registered<Study>().push_back(std::move(study));
}

Registration::Registration(Method method) {
    const bool is_taken =
        std::ranges::count(methods_of(method.study), method.name, &Method::name) > 0;
    if (!admits_name("method", method.name, is_taken)) return;
    if (loading_plugin()) method.plugin = loading_plugin()->content;
    check_parameter_names(method);
    registered<Method>().push_back(std::move(method));
}

std::vector<const Study*> all_studies() { return sorted_by_name<Study>(); }

std::vector<const Method*> methods_of(std::string_view study) {
    auto methods = sorted_by_name<Method>();
    std::erase_if(methods, [&](const Method* method) { return method->study != study; });
    return methods;
}

const Study& find_study(const Value& name) { return find_named(all_studies(), "study", name); }

const Method& find_method(std::string_view study, const Value& name) {
    return find_named(methods_of(study), "method", name);
}

}  // namespace sbstlab
