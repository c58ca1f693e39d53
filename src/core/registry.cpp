#include "core/registry.hpp"

#include <algorithm>
#include <deque>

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

}  // namespace

Registration::Registration(Study study) { registered<Study>().push_back(std::move(study)); }

Registration::Registration(Method method) { registered<Method>().push_back(std::move(method)); }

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
