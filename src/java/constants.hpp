#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "java/class_file.hpp"

namespace sbstlab::java {

/// Why a class file cannot be read.
struct Malformed {
    std::string reason;
};

/// Reads big-endian numbers, and never past the end.
class Bytes {
public:
    explicit Bytes(std::string_view rest) : rest_(rest) {}

    std::string_view rest() const { return rest_; }
    std::string_view take(std::size_t count) {
        if (count > rest_.size()) throw Malformed{"it is cut short"};
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }
    std::uint32_t number(std::size_t width) {
        std::uint32_t value = 0;
        for (const unsigned char byte : take(width)) value = value << 8 | byte;
        return value;
    }
    std::uint8_t u1() { return number(1); }
    std::uint16_t u2() { return number(2); }
    std::uint32_t u4() { return number(4); }

private:
    std::string_view rest_;
};

/// The constant pool of a class.
class Constants {
public:
    explicit Constants(Bytes& file);

    std::string_view text(std::uint16_t index) const;
    std::string_view class_name(std::uint16_t index) const;
    void read_bootstrap_methods(Bytes attribute);

    /// The same for equal constants of any pool. All lambdas of one descriptor are equal.
    const Digest& digest(std::uint16_t index, int depth = 0);
    /// Adds the members that a constant names, itself or through its bootstrap method.
    void add_uses(std::uint16_t index, bool dispatched, std::vector<Use>& uses, int depth = 0);

private:
    struct Entry {
        std::uint8_t tag = 0;
        /// A text, or the bytes of a number.
        std::string_view data;
        std::uint16_t first = 0;
        std::uint16_t second = 0;
        std::optional<Digest> digest;
    };

    const Entry& at(std::uint16_t index, std::uint8_t tag = 0) const;
    /// The handle of a dynamic constant's bootstrap method, then its arguments.
    const std::vector<std::uint16_t>& bootstrap_of(const Entry& entry, int depth);

    std::vector<Entry> entries_;
    std::vector<std::vector<std::uint16_t>> bootstrap_methods_;
    /// Constants can share arguments so that visiting them takes for ever.
    std::int64_t arguments_left_ = 1 << 20;
};

}  // namespace sbstlab::java
