#pragma once

#include <optional>
#include <span>

#include "core/digest.hpp"
#include "program/whole/input_grammar.hpp"

namespace sbstlab {

/// How a genome stands for a test of a whole program, in each of its versions.
///
/// Every existing test has a genome that gives exactly that test. Where the grammar cannot hold its
/// arguments, its input or a file, a passive word names the test, and that piece is taken from it
/// for as long as the piece's own genes say the same.
class ProgramInputs {
public:
    ProgramInputs(const std::optional<Value>& given, std::span<const ProgramTest> tests);

    const InputModel& model() const { return model_; }
    /// Those of the existing tests, one after another.
    const std::vector<Word>& genomes() const { return genomes_; }
    /// How many of them the grammar holds whole.
    std::size_t fitting_tests() const { return fitting_; }

    /// Sets the test's arguments, input and files.
    void decode(const Word* genome, ProgramTest& test) const;
    ProgramTest test_of(const Word* genome) const;
    /// Byte n of a string is the character U+00nn.
    std::string to_json(const Word* genome) const;

    /// A name and a grammar for the arguments, the input and each file.
    std::vector<std::vector<std::string>> describe() const;
    const Digest& digest() const { return digest_; }

private:
    /// The arguments, the input, or a file.
    struct Slot {
        std::string name;
        InputPart part;
    };
    struct StandIn {
        std::size_t slot = 0;
        std::string rendered;
        std::string exact;
    };
    struct Misfit {
        std::vector<StandIn> stand_ins;
        Files other_files;
    };

    void encode(const ProgramTest& test);

    InputModel model_;
    std::vector<Slot> slots_;
    std::uint32_t misfit_word_ = 0;
    std::vector<Misfit> misfits_;
    std::vector<Word> genomes_;
    std::size_t fitting_ = 0;
    Digest digest_;
};

}  // namespace sbstlab
