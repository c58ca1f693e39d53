#include "program/input_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace sbstlab {
namespace {

std::vector<std::string> option_keys(const CType& type, const CType& innermost) {
    std::vector<std::string> keys{"constant"};
    const bool is_scalar = &type == &innermost && type.kind != CType::Kind::record;
    if (innermost.kind == CType::Kind::record) {
        keys.emplace_back("fields");
    } else {
        keys.insert(keys.end(), {"range", "values", "alphabet"});
    }
    if (is_scalar) keys.emplace_back("length_of");
    if (&type != &innermost) keys.insert(keys.end(), {"length", "element", "output"});
    if (type.kind == CType::Kind::pointer) keys.emplace_back("nullable");
    return keys;
}

/// A struct's fields may stand beside the options, and win if they share a name.
InputOptions read_option_map(const Value& given, const CType& type, const CType& innermost) {
    std::vector<std::string> keys = option_keys(type, innermost);
    std::vector<Value::Entry> options;
    std::vector<Value::Entry> fields;
    for (const CType::Field& field : innermost.fields) keys.push_back(field.name);
    given.allow_keys(keys);
    const bool fields_apart = innermost.kind == CType::Kind::record && given.find("fields");
    for (const Value::Entry& entry : given.entries()) {
        const bool is_field =
            std::ranges::count(innermost.fields, entry.key, &CType::Field::name) > 0;
        (is_field && !fields_apart ? fields : options).push_back(entry);
    }
    const Value map = Value::map(given.location(), given.name(), options);
    map.allow_keys(option_keys(type, innermost));
    const auto flag = [&](const char* key) { return map.find(key) && map.at(key).boolean(); };
    InputOptions read{map.find("range"),    map.find("values"), map.find("alphabet"),
                      map.find("constant"), map.find("length"), map.find("length_of"),
                      map.find("element"),  map.find("fields"), flag("output"),
                      flag("nullable")};
    if (!fields.empty()) read.fields = Value::map(given.location(), given.name(), fields);
    const int ways =
        !!read.range + !!read.values + !!read.alphabet + !!read.constant + !!read.length_of;
    if (ways > 1) given.fail("give only one of range, values, alphabet, constant and length_of");
    return read;
}

Number read_number(const Value& given, const CType& type) {
    CType plain = type;
    plain.enumerators.clear();
    const Domain whole = Domain::of(plain);
    const auto number = Domain::parse(given.text(), type);
    if (!number && !type.enumerators.empty()) {
        std::vector<std::string> names;
        names.reserve(type.enumerators.size());
        for (const auto& [name, value] : type.enumerators) names.push_back(name);
        given.fail(unknown_name("enumerator", given.text(), names));
    }
    if (!number || whole.nearest(*number) != *number) {
        given.fail(fmt::format("'{}' is no value of {}; allowed is {}", given.text(), type.spelling,
                               whole.describe(type)));
    }
    return *number;
}

}  // namespace

InputOptions InputOptions::read(const Value& given, const CType& type, const CType& innermost) {
    if (given.is_map()) return read_option_map(given, type, innermost);
    const bool is_pointer = type.kind == CType::Kind::pointer;
    if (is_pointer &&
        (given.is_empty() || (given.is_scalar() && lower_case(given.text()) == "null"))) {
        return {.is_null = true};
    }
    if (given.is_empty()) return {};
    if (given.is_scalar() && given.text() == "output") {
        if (&type == &innermost) given.fail("only a pointer or an array can be an output");
        return {.is_output = true};
    }
    if (innermost.kind == CType::Kind::record) given.fail("expected a map of the struct's fields");
    return given.is_list() ? InputOptions{.range = given} : InputOptions{.constant = given};
}

InputOptions InputOptions::for_element(std::size_t index, const CType& type,
                                       const CType& innermost) const {
    if (element) return read(*element, type, innermost);
    InputOptions inner{range, values, alphabet, constant};
    inner.fields = fields;
    if (constant && constant->is_list()) inner.constant = constant->items().at(index);
    return inner;
}

Domain InputOptions::domain(const CType& type, const Domain& whole) const {
    if (range) {
        if (range->items().size() != 2) {
            range->fail("a range is [lowest, highest]; list single values as {values: [...]}");
        }
        Domain domain{read_number(range->items()[0], type), read_number(range->items()[1], type)};
        if (domain.low > domain.high) range->fail("the lowest value must come first");
        return domain;
    }
    Domain domain;
    if (constant) domain.listed = {read_number(*constant, type)};
    for (const Value& item : values ? values->one_or_many() : std::vector<Value>{}) {
        domain.listed.push_back(read_number(item, type));
    }
    for (const char letter : alphabet ? alphabet->text() : "") {
        domain.listed.push_back(type.is_signed ? letter : static_cast<unsigned char>(letter));
    }
    if (domain.listed.empty() && (values || alphabet))
        (values ? values : alphabet)->fail("give at least one value");
    return domain.listed.empty() ? whole : domain;
}

}  // namespace sbstlab
