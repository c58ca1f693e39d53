#include "java/constants.hpp"

#include <fmt/format.h>

namespace sbstlab::java {
namespace {

enum Tag : std::uint8_t {
    utf8_tag = 1,
    int_tag = 3,
    float_tag,
    long_tag,
    double_tag,
    class_tag,
    string_tag,
    field_tag,
    method_tag,
    interface_method_tag,
    name_and_type_tag,
    handle_tag = 15,
    method_type_tag,
    dynamic_tag,
    call_site_tag,
    module_tag,
    package_tag,
};

constexpr int deepest_constant = 50;
constexpr int virtual_handle = 5;
constexpr int interface_handle = 9;

bool names_member(std::uint8_t tag) { return tag >= field_tag && tag <= interface_method_tag; }
bool is_dynamic(std::uint8_t tag) { return tag == dynamic_tag || tag == call_site_tag; }

}  // namespace

Constants::Constants(Bytes& file) : entries_(file.u2()) {
    for (std::size_t index = 1; index < entries_.size(); ++index) {
        Entry& entry = entries_[index];
        const std::uint8_t tag = entry.tag = file.u1();
        if (tag == utf8_tag) {
            entry.data = file.take(file.u2());
        } else if (tag == int_tag || tag == float_tag) {
            entry.data = file.take(4);
        } else if (tag == long_tag || tag == double_tag) {
            entry.data = file.take(8);
            ++index;
        } else if (names_member(tag) || is_dynamic(tag) || tag == name_and_type_tag ||
                   tag == handle_tag) {
            entry.first = file.number(tag == handle_tag ? 1 : 2);
            entry.second = file.u2();
        } else if (tag == class_tag || tag == string_tag || tag == method_type_tag ||
                   tag == module_tag || tag == package_tag) {
            entry.second = file.u2();
        } else {
            throw Malformed{fmt::format("constant {} is of the unknown kind {}", index, tag)};
        }
    }
}

const Constants::Entry& Constants::at(std::uint16_t index, std::uint8_t tag) const {
    if (index >= entries_.size() || entries_[index].tag == 0 ||
        (tag != 0 && entries_[index].tag != tag)) {
        throw Malformed{fmt::format("constant {} is missing or of the wrong kind", index)};
    }
    return entries_[index];
}

std::string_view Constants::text(std::uint16_t index) const { return at(index, utf8_tag).data; }

std::string_view Constants::class_name(std::uint16_t index) const {
    return text(at(index, class_tag).second);
}

void Constants::read_bootstrap_methods(Bytes attribute) {
    for (int left = attribute.u2(); left > 0; --left) {
        auto& constants = bootstrap_methods_.emplace_back(1, attribute.u2());
        for (int arguments = attribute.u2(); arguments > 0; --arguments)
            constants.push_back(attribute.u2());
    }
}

const std::vector<std::uint16_t>& Constants::bootstrap_of(const Entry& entry, int depth) {
    if (entry.first >= bootstrap_methods_.size()) throw Malformed{"a bootstrap method is missing"};
    const auto& constants = bootstrap_methods_[entry.first];
    arguments_left_ -= std::ssize(constants);
    if (arguments_left_ < 0 || depth > deepest_constant)
        throw Malformed{"its dynamic constants have too many arguments"};
    return constants;
}

const Digest& Constants::digest(std::uint16_t index, int depth) {
    const Entry& entry = at(index);
    if (entry.digest) return *entry.digest;
    if (depth > deepest_constant) throw Malformed{"its constants refer to each other in a circle"};
    Digest sum;
    sum.add(entry.tag).add(entry.data);
    if (is_dynamic(entry.tag)) {
        for (const std::uint16_t argument : bootstrap_of(entry, depth))
            sum.add(digest(argument, depth + 1));
    } else if (entry.tag == handle_tag) {
        sum.add(entry.first);
    } else if (names_member(entry.tag) ||
               (entry.tag == name_and_type_tag && !text(entry.first).starts_with("lambda$"))) {
        sum.add(digest(entry.first, depth + 1));
    }
    if (entry.second != 0) sum.add(digest(entry.second, depth + 1));
    return entries_[index].digest.emplace(sum);
}

void Constants::add_uses(std::uint16_t index, bool dispatched, std::vector<Use>& uses, int depth) {
    const Entry& entry = at(index);
    if (names_member(entry.tag)) {
        const Entry& member = at(entry.second, name_and_type_tag);
        uses.push_back(
            {class_name(entry.first), text(member.first), text(member.second), dispatched});
    } else if (entry.tag == handle_tag && names_member(at(entry.second).tag)) {
        add_uses(entry.second, entry.first == virtual_handle || entry.first == interface_handle,
                 uses, depth + 1);
    } else if (is_dynamic(entry.tag)) {
        for (const std::uint16_t argument : bootstrap_of(entry, depth))
            add_uses(argument, false, uses, depth + 1);
    }
}

}  // namespace sbstlab::java
