#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "program/inputs.hpp"

namespace sbstlab {

/// An input as a flat list of numbers, some of which form the elements of sequences. Methods that
/// use only this work on the arguments of a function and on the files of a program alike.
class GenomeView {
public:
    static constexpr std::uint32_t none = ~0U;

    struct Variable {
        const Scalar* number = nullptr;
        PackedGene gene;
        /// The innermost sequence that holds it, and its element there.
        std::uint32_t sequence = none;
        std::uint32_t element = 0;
        /// The sequence whose length it is.
        std::uint32_t measures = none;
        /// Its value is this plus its gene, unless it is real, listed or too large.
        std::optional<std::int64_t> lowest;
        /// If it chooses one of these, by its gene.
        const std::vector<std::string>* texts = nullptr;
    };

    /// A string, an array or, with a capacity of one, a pointer that may be null. Element e is
    /// the `stride` variables from `first + e * stride`.
    struct Sequence {
        std::uint32_t length = 0;
        std::uint32_t first = 0;
        std::uint32_t stride = 0;
        std::uint32_t shortest = 0;
        std::uint32_t capacity = 0;
        /// Each element is one integer of eight bits.
        bool is_bytes = false;
        /// Equal genes mean equal values in all elements.
        bool is_uniform = false;
        /// Its elements are alternatives, and the length is the index of the one in use.
        bool is_choice = false;
    };

    /// `model` outlives this.
    explicit GenomeView(const InputModel& model);

    const GenomeLayout& layout() const { return layout_; }
    const std::vector<Variable>& variables() const { return variables_; }
    const std::vector<Sequence>& sequences() const { return sequences_; }

    Number value(const Word* genome, std::size_t variable) const {
        const Variable& read = variables_[variable];
        if (!read.lowest) return read.number->get(genome);
        return *read.lowest + static_cast<std::int64_t>(read.gene.get(genome));
    }
    bool allows(std::size_t variable, Number value) const {
        const Variable& read = variables_[variable];
        if (!read.lowest) return read.number->domain().nearest(value) == value;
        const double gene = static_cast<double>(value) - static_cast<double>(*read.lowest);
        return gene >= 0 && gene <= static_cast<double>(static_cast<std::int64_t>(read.gene.last));
    }
    /// Gives it the nearest value that it can have.
    void set_value(Word* genome, std::size_t variable, Number value) const;
    void copy_value(const Word* from_genome, std::size_t from, Word* genome, std::size_t to) const;

    std::size_t length(const Word* genome, const Sequence& sequence) const {
        return sequence.shortest + variables_[sequence.length].gene.get(genome);
    }
    /// Within the sequence's bounds.
    void set_length(Word* genome, const Sequence& sequence, std::size_t length) const;

    /// False past the end of a sequence, and in an alternative that is not chosen.
    bool is_in_use(const Word* genome, std::size_t variable) const;
    /// Those in use that have more than one value, in order.
    void list_free_variables(const Word* genome, std::vector<std::uint32_t>& free) const;

    /// Replaces `removed` elements from `at` by `added` ones, whose values are left to the caller.
    /// What no longer fits falls off the end. Returns how many were added.
    std::size_t resize_at(Word* genome, const Sequence& sequence, std::size_t at,
                          std::size_t removed, std::size_t added) const;
    void copy_element(const Word* from_genome, const Sequence& sequence, std::size_t from,
                      Word* genome, std::size_t to) const;

    /// For sequences of bytes.
    void read_bytes(const Word* genome, const Sequence& sequence, std::string& bytes) const;
    void replace_bytes(Word* genome, const Sequence& sequence, std::size_t at, std::size_t removed,
                       std::string_view bytes) const;

private:
    void add_variable(const Scalar& number, std::uint32_t sequence, std::uint32_t element);
    void add(const Input& input, std::uint32_t sequence, std::uint32_t element);
    void add_choice(const Input& input, std::uint32_t sequence, std::uint32_t element);
    void add_elements(const Input& input, std::uint32_t sequence, std::uint32_t element);
    std::uint32_t open_sequence(const Scalar& length, std::uint32_t sequence,
                                std::uint32_t element);

    const GenomeLayout& layout_;
    std::vector<Variable> variables_;
    std::vector<Sequence> sequences_;
};

}  // namespace sbstlab
