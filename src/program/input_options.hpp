#pragma once

#include <optional>

#include "core/value.hpp"
#include "program/scalar.hpp"

namespace sbstlab {

/// What a manifest says about one input, with its short forms spelled out.
struct InputOptions {
    std::optional<Value> range;
    std::optional<Value> values;
    std::optional<Value> alphabet;
    std::optional<Value> constant;
    std::optional<Value> length;
    std::optional<Value> length_of;
    std::optional<Value> element;
    /// Of a struct, or of the structs that an array or a pointer leads to.
    std::optional<Value> fields;
    bool is_output = false;
    bool is_nullable = false;
    bool is_null = false;

    /// `innermost` is the type below all arrays and pointers.
    static InputOptions read(const Value& given, const CType& type, const CType& innermost);

    /// What of these applies to element `index` of the input.
    InputOptions for_element(std::size_t index, const CType& type, const CType& innermost) const;
    /// `whole` applies if nothing is said.
    Domain domain(const CType& type, const Domain& whole) const;
};

}  // namespace sbstlab
