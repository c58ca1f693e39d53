#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/value.hpp"
#include "program/scalar.hpp"

namespace sbstlab {

/// A parameter of the tested function, or a part of one.
struct Input {
    enum class Kind {
        scalar,
        /// A number that is the length of a neighbouring input.
        length,
        record,
        /// An array inside a struct or another array.
        array,
        pointer,
        /// A null pointer, or something for which no value can be made.
        zero,
    };

    Kind kind = Kind::zero;
    /// Empty for an element.
    std::string name;
    const CType* type = nullptr;
    /// A scalar's value, or the length of an array or of what a pointer points to.
    Scalar number;
    /// Of a pointer: 0 for null, else 1.
    Scalar present;
    /// Fields, or as many elements as the greatest length. An output has none.
    std::vector<Input> parts;
    /// Of a length: its neighbour's position.
    std::size_t measured = 0;
    /// Of a length: it is the size of a string's buffer, so one more than the string's length.
    bool counts_ending = false;
    /// Characters, followed by a zero that the length does not count.
    bool is_text = false;
    /// A pointer to one object, which is shown without brackets.
    bool is_single = false;
    bool is_output = false;
    /// Of a record: its first part says which of the others is in use.
    bool is_choice = false;
    /// Of a scalar that chooses one of these for a program's input.
    std::shared_ptr<const std::vector<std::string>> texts;

    std::size_t length(const Word* genome) const {
        return static_cast<std::size_t>(number.get(genome));
    }
    /// Of a string.
    std::string bytes(const Word* genome) const;
};

/// How a genome stands for the arguments of a call.
struct InputModel {
    std::shared_ptr<const Signature> signature;
    GenomeLayout layout;
    std::vector<Input> parameters;
};

/// `given` is the manifest's `inputs`. A previous version may lack some of what they name, and gets
/// null for what cannot be made.
InputModel read_inputs(const Signature& signature, const Value& given, bool is_previous);

}  // namespace sbstlab
