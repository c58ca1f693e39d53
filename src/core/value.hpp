#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace sbstlab {

/// An immutable node of a user's document; copies are cheap. Every accessor throws an InputError
/// that names the node's file, line and key.
class Value {
public:
    enum class Kind { empty, scalar, list, map };
    struct Entry;

    Value();
    /// `name` is what messages call the node: the key that it stands under.
    static Value empty(Location where, std::string name);
    static Value scalar(Location where, std::string name, std::string text);
    static Value list(Location where, std::string name, std::vector<Value> items);
    /// Refuses a key that stands twice.
    static Value map(Location where, std::string name, std::vector<Entry> entries);

    Kind kind() const;
    bool is_empty() const { return kind() == Kind::empty; }
    bool is_scalar() const { return kind() == Kind::scalar; }
    bool is_list() const { return kind() == Kind::list; }
    bool is_map() const { return kind() == Kind::map; }
    const Location& location() const;
    const std::string& name() const;

    const std::string& text() const;
    bool boolean() const;
    std::int64_t integer(std::int64_t min = std::numeric_limits<std::int64_t>::min(),
                         std::int64_t max = std::numeric_limits<std::int64_t>::max()) const;
    double real(double min = std::numeric_limits<double>::lowest(),
                double max = std::numeric_limits<double>::max()) const;
    /// The position of this scalar in `allowed`.
    std::size_t choice(const std::vector<std::string>& allowed) const;

    const std::vector<Value>& items() const;
    /// A list's items, or this node alone: `sources: a.c` means `sources: [a.c]`.
    std::vector<Value> one_or_many() const;

    const std::vector<Entry>& entries() const;
    std::optional<Value> find(std::string_view key) const;
    Value at(std::string_view key) const;
    void allow_keys(const std::vector<std::string>& allowed) const;

    [[noreturn]] void fail(const std::string& message) const;

private:
    struct Node;
    explicit Value(Node node);
    void require(Kind wanted) const;

    std::shared_ptr<const Node> node_;
};

struct Value::Entry {
    std::string key;
    Location where;
    Value value;
};

}  // namespace sbstlab
