#include "core/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/text.hpp"

namespace sbstlab {
namespace {

/// Leaves out a bound that is only the type's own.
template <class Number>
std::string allowed_range(Number min, Number max) {
    using Type = std::numeric_limits<Number>;
    if (max == Type::max()) return min == Type::lowest() ? "" : fmt::format(" from {} up", min);
    return fmt::format(" from {} to {}", min, max);
}

}  // namespace

struct Value::Node {
    Kind kind = Kind::empty;
    Location where;
    std::string name;
    std::string text;
    std::vector<Value> items;
    std::vector<Entry> entries;
};

Value::Value() : Value(Node{}) {}

Value::Value(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}

Value Value::empty(Location where, std::string name) {
    return Value({Kind::empty, std::move(where), std::move(name)});
}

Value Value::scalar(Location where, std::string name, std::string text) {
    return Value({Kind::scalar, std::move(where), std::move(name), std::move(text)});
}

Value Value::list(Location where, std::string name, std::vector<Value> items) {
    return Value({Kind::list, std::move(where), std::move(name), {}, std::move(items)});
}

Value Value::map(Location where, std::string name, std::vector<Entry> entries) {
    std::map<std::string_view, int> lines;
    for (const Entry& entry : entries) {
        const auto [first, fresh] = lines.emplace(entry.key, entry.where.line);
        if (fresh) continue;
        const int line = first->second;
        throw InputError(
            entry.where,
            fmt::format("duplicate key '{}'{}", entry.key,
                        line == 0 ? "" : fmt::format(", first given on line {}", line)));
    }
    return Value({Kind::map, std::move(where), std::move(name), {}, {}, std::move(entries)});
}

Value::Kind Value::kind() const { return node_->kind; }

const Location& Value::location() const { return node_->where; }

const std::string& Value::name() const { return node_->name; }

const std::string& Value::text() const {
    require(Kind::scalar);
    return node_->text;
}

bool Value::boolean() const {
    const std::string word = lower_case(text());
    if (word == "true" || word == "yes" || word == "on") return true;
    if (word == "false" || word == "no" || word == "off") return false;
    fail(fmt::format("'{}' is not allowed; use true or false", text()));
}

std::int64_t Value::integer(std::int64_t min, std::int64_t max) const {
    const auto number = parse_integer(text());
    if (number && *number >= min && *number <= max) return static_cast<std::int64_t>(*number);
    fail(fmt::format("'{}' is {}; allowed are whole numbers{}", text(),
                     number ? "out of range" : "not a whole number", allowed_range(min, max)));
}

double Value::real(double min, double max) const {
    const auto number = parse_real(text());
    if (number && *number >= min && *number <= max) return *number;
    fail(fmt::format("'{}' is {}; allowed are numbers{}", text(),
                     number ? "out of range" : "not a number", allowed_range(min, max)));
}

std::size_t Value::choice(const std::vector<std::string>& allowed) const {
    auto found = std::ranges::find(allowed, text());
    if (found == allowed.end()) found = std::ranges::find(allowed, lower_case(text()));
    if (found == allowed.end()) fail(unknown_name("value", text(), allowed));
    return found - allowed.begin();
}

const std::vector<Value>& Value::items() const {
    require(Kind::list);
    return node_->items;
}

std::vector<Value> Value::one_or_many() const { return is_list() ? items() : std::vector{*this}; }

const std::vector<Value::Entry>& Value::entries() const {
    require(Kind::map);
    return node_->entries;
}

std::optional<Value> Value::find(std::string_view key) const {
    const auto found = std::ranges::find(entries(), key, &Entry::key);
    if (found == entries().end()) return std::nullopt;
    return found->value;
}

Value Value::at(std::string_view key) const {
    if (auto found = find(key)) return *found;
    fail(fmt::format("the key '{}' is missing", key));
}

void Value::allow_keys(const std::vector<std::string>& allowed) const {
    for (const Entry& entry : entries()) {
        if (std::ranges::find(allowed, entry.key) == allowed.end()) {
            throw InputError(entry.where, unknown_name("key", entry.key, allowed));
        }
    }
}

void Value::fail(const std::string& message) const {
    throw InputError(location(), name().empty() ? message : name() + ": " + message);
}

void Value::require(Kind wanted) const {
    static constexpr std::array kinds{"nothing", "a single value", "a list", "a map"};
    if (kind() == wanted) return;
    fail(fmt::format("expected {}, found {}", kinds.at(static_cast<std::size_t>(wanted)),
                     kinds.at(static_cast<std::size_t>(kind()))));
}

}  // namespace sbstlab
