#pragma once

#include "generation/hybrid/substitution.hpp"

namespace sbstlab::generation {

/// Blind changes of numbers and sequences, with the program's constants and the operands that the
/// parent compared.
class Mutator {
public:
    Mutator(const GenomeView& view, const Constants& constants, bool substitutes, Random& random);

    /// All values as near to zero as they can be, and all sequences at their shortest.
    void make_least(Word* genome) const;
    /// Values of any magnitude, constants and repeats, or else uniform ones.
    void draw(Word* genome);

    /// Both stay as they are while `mutate` is in use.
    /// Operands are taken mostly from just before the comparison at `focus`.
    void load(const Sample& parent, const Sample& mate, std::size_t focus);
    /// Writes a child of the parent.
    void mutate(Word* genome);

private:
    using Sequence = GenomeView::Sequence;

    std::uint32_t draw_variable();
    std::uint32_t draw_sibling(std::uint32_t variable);
    Number draw_constant(std::uint32_t variable);
    Number draw_step(std::uint32_t variable, Number value);
    void redraw(Word* genome, std::uint32_t variable);
    void change_number(Word* genome);
    void relate_numbers(Word* genome);
    void change_sequence(Word* genome, const Sequence& sequence);
    void insert_copies(Word* genome, const Sequence& sequence, std::size_t at, const Word* source,
                       std::size_t removed);
    void insert_text(Word* genome, const Sequence& sequence, std::size_t at);
    bool exchange_literal(Word* genome, const Sequence& sequence);
    bool substitute(Word* genome);

    const GenomeView& view_;
    const Constants& constants_;
    bool substitutes_;
    Random& random_;
    Substituter substituter_;
    const Sample* parent_ = nullptr;
    const Sample* mate_ = nullptr;
    std::size_t focus_ = 0;
    std::vector<std::uint32_t> sequences_;
    std::vector<Substituter::Edit> edits_;
    std::vector<Word> spare_;
    std::string bytes_;
};

}  // namespace sbstlab::generation
