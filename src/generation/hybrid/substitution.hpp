#pragma once

#include <string>

#include "generation/hybrid/sample.hpp"

namespace sbstlab::generation {

/// A comparison of numbers, and the difference of its operands at which it goes the other way.
struct Gap {
    explicit Gap(const sbst_visit& comparison);

    Number a;
    Number b;
    /// The nearest such a - b.
    Number wanted = 0;

    Number difference() const { return a - b; }
};

/// A number in an input: a variable, or one that some bytes of a sequence spell.
struct Knob {
    enum class Form : std::uint8_t { variable, decimal, little_endian, big_endian };

    Form form = Form::variable;
    /// The variable, or else the sequence.
    std::uint32_t index = 0;
    std::uint32_t at = 0;
    std::uint32_t size = 0;

    bool operator==(const Knob&) const = default;
};

/// Finds what a comparison read in the input, and puts there what it was compared with.
class Substituter {
public:
    struct Edit {
        /// With `text`, the bytes to replace.
        Knob knob;
        Number value = 0;
        std::string_view text;
        bool is_text = false;
        /// The knob is an element of a sequence, and the value goes in before it.
        bool inserts = false;
    };

    explicit Substituter(const GenomeView& view) : view_(view) {}

    /// `sample` stays as it is while its edits are in use.
    void load(const Sample& sample);
    const std::vector<std::uint32_t>& free_variables() const { return free_; }
    /// The decimal numbers in its texts.
    const std::vector<Knob>& numerals() const { return numerals_; }

    /// Edits that would turn the comparison if an operand came straight from the input.
    void list_edits(const sbst_visit& comparison, std::vector<Edit>& edits) const;
    void list_edits(const sbst_texts& texts, std::vector<Edit>& edits) const;
    void apply(const Edit& edit, Word* genome) const;

    /// Of the loaded sample.
    Number value_of(const Knob& knob) const;
    /// The nearest value that it can have, which is returned.
    Number turn(const Knob& knob, Number value, Word* genome) const;

private:
    void add_numerals(std::uint32_t sequence);
    void list_number_edits(Number found, Number wanted, std::vector<Edit>& edits) const;
    void list_byte_edits(std::uint32_t sequence, Word found, Number wanted,
                         std::vector<Edit>& edits) const;
    void list_token_edits(std::string_view found, std::string_view wanted,
                          std::vector<Edit>& edits) const;

    const GenomeView& view_;
    const Sample* sample_ = nullptr;
    std::vector<std::uint32_t> free_;
    /// Of the free variables.
    std::vector<double> values_;
    /// Per sequence, and which of them are bytes in use.
    std::vector<std::string> bytes_;
    std::vector<std::uint32_t> byte_sequences_;
    std::vector<Knob> numerals_;
    /// Variables that choose a text: those in use, and the first after each sequence of them.
    std::vector<std::uint32_t> tokens_;
};

}  // namespace sbstlab::generation
