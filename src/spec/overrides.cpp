#include "spec/overrides.hpp"

#include <algorithm>
#include <set>

#include "core/registry.hpp"
#include "spec/document.hpp"
#include "spec/experiment.hpp"
#include "spec/method_entry.hpp"

namespace sbstlab {
namespace {

struct Assignment {
    std::string key;
    Value value;
};

Value renamed(const Value& value, const std::string& name) {
    if (value.is_scalar()) return Value::scalar(value.location(), name, value.text());
    if (value.is_map()) return Value::map(value.location(), name, value.entries());
    if (value.is_empty()) return Value::empty(value.location(), name);
    return Value::list(value.location(), name, value.items());
}

Assignment parse_assignment(const std::string& text) {
    const std::string origin = "--set " + text;
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos)
        throw InputError({origin}, "expected KEY=VALUE");
    return {text.substr(0, equals), parse_document(text.substr(equals + 1), origin, false)};
}

std::string first_key(const std::string& path) { return path.substr(0, path.find('.')); }

Value with_path(const Value& map, const std::string& path, const Value& value, int depth = 0) {
    const std::string key = first_key(path);
    if (key == path) return with_entry(map, key, renamed(value, key));
    if (depth > 16) value.fail("the key has too many parts");
    const auto child = map.is_empty() ? std::nullopt : map.find(key);
    if (child && !child->is_map()) value.fail("'" + key + "' is not a map; set it as a whole");
    return with_entry(map, key,
                      with_path(child.value_or(Value::empty(value.location(), key)),
                                path.substr(key.size() + 1), value, depth + 1));
}

/// The path within a method entry that `key` means, if it means any. Collects what would.
std::optional<std::string> path_in_entry(const Study& study, const Value& item,
                                         const std::string& key, std::set<std::string>& known) {
    const Method& method = find_method(study.name, item.at("method"));
    for (const Parameter& parameter : method.parameters) {
        if (parameter.name == first_key(key)) return key;
        known.insert(parameter.name);
    }
    for (const std::string& name :
         {item.find("label").value_or(item.at("method")).text(), method.name}) {
        if (key.starts_with(name + ".")) return key.substr(name.size() + 1);
        known.insert(name + ".KEY");
    }
    return std::nullopt;
}

Value with_override(const Value& spec, Assignment assignment) {
    auto& [key, value] = assignment;
    if (first_key(key) == "study") return with_path(spec, key, value);
    const Study& study = read_study(spec);
    const auto top = spec_keys(study);
    if (key.starts_with("methods.")) {
        key.erase(0, key.find('.') + 1);
    } else if (std::ranges::count(top, first_key(key)) > 0) {
        return with_path(spec, key, value);
    }
    std::set<std::string> known(top.begin(), top.end());
    auto items = spec.at("methods").one_or_many();
    bool applied = false;
    for (Value& item : items) {
        item = method_item_as_map(item);
        if (const auto path = path_in_entry(study, item, key, known)) {
            item = with_path(item, *path, value);
            applied = true;
        }
    }
    if (!applied) value.fail(unknown_name("key", key, {known.begin(), known.end()}));
    return with_entry(spec, "methods",
                      Value::list(spec.at("methods").location(), "methods", std::move(items)));
}

}  // namespace

Value with_assignments(Value map, const std::vector<std::string>& assignments) {
    if (map.is_empty()) map = Value::map(map.location(), map.name(), {});
    for (const std::string& text : assignments) {
        const auto [key, value] = parse_assignment(text);
        map = with_path(map, key, value);
    }
    return map;
}

Value with_overrides(Value spec, const std::vector<std::string>& assignments) {
    for (const std::string& text : assignments) spec = with_override(spec, parse_assignment(text));
    return spec;
}

}  // namespace sbstlab
