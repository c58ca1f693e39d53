#pragma once

#include <memory>
#include <string>
#include <vector>

#include "program/inputs.hpp"

namespace sbstlab {

/// A grammar of texts, of which a genome chooses one. A list of arguments is such a text too, with
/// a zero byte after each word.
struct InputPart {
    enum class Kind {
        /// One of `texts`. A constant has only one.
        text,
        /// In decimal, from `low` to `high`.
        number,
        /// `low` to `high` of the bytes in `alphabet`.
        string,
        sequence,
        /// One of `parts`.
        choice,
        /// `low` to `high` of the one part, with `separator` between them.
        repetition,
    };

    Kind kind = Kind::sequence;
    std::shared_ptr<const std::vector<std::string>> texts;
    std::int64_t low = 0;
    std::int64_t high = 0;
    std::string alphabet;
    std::string separator;
    /// Once placed, a repetition has a copy for each round.
    std::vector<InputPart> parts;

    /// Once placed: the index, the number or the length, counted from the lowest; and the bytes.
    PackedGene gene;
    std::vector<PackedGene> byte_genes;

    static InputPart one_of(std::vector<std::string> texts);
    static InputPart constant(std::string text) { return one_of({std::move(text)}); }
    static InputPart sequence(std::vector<InputPart> parts);
    static InputPart choice(std::vector<InputPart> parts);
    static InputPart repetition(InputPart part, std::int64_t low, std::int64_t high,
                                std::string separator = "");
    static InputPart optional(InputPart part) { return repetition(std::move(part), 0, 1); }

    /// How many parts and string bytes it has once it is placed. These may be huge.
    double part_count() const;
    double byte_count() const;

    /// Gives it genes, and returns them in the form that methods read.
    Input place(GenomeLayout& layout);

    void render(const Word* genome, std::string& text) const;
    /// Sets the genes so that it renders `text`. If it cannot, it returns false, and they render
    /// as much of the start as they can. Earlier choices are preferred.
    bool parse(std::string_view text, std::span<Word> genome) const;

    std::string describe() const;
};

}  // namespace sbstlab
