#pragma once

#include <map>
#include <optional>
#include <span>

#include "program/whole/input_part.hpp"
#include "program/whole/program_test.hpp"

namespace sbstlab {

/// The inputs of a whole program that a search may choose from.
struct InputGrammar {
    InputPart arguments;
    InputPart input;
    /// A file's text starts with this mark, so that a missing file differs from an empty one.
    static constexpr char file_mark = '+';
    std::map<std::string, InputPart> files;

    static InputPart word(InputPart part);
    static InputPart file(InputPart part);
};

/// Reads a manifest's `inputs`. What they leave out is inferred.
InputGrammar read_input_grammar(const std::optional<Value>& given,
                                std::span<const ProgramTest> tests);

/// Grammars that hold most of the tests, and more of the kind.
InputPart infer_arguments(std::span<const ProgramTest> tests,
                          const std::map<std::string, InputPart>& files);
InputPart infer_content(const std::vector<std::string_view>& examples);
std::map<std::string, InputPart> infer_files(std::span<const ProgramTest> tests);

enum class Piece { whole, line, word };
/// The distinct ones, the most common first. A line keeps its end.
std::vector<std::string> pieces_of(const std::vector<std::string_view>& examples, Piece piece);
std::vector<std::string_view> contents_of(std::span<const ProgramTest> tests,
                                          const std::string& file);

/// Sorted and distinct.
std::string alphabet_of(std::string_view bytes);
std::string bytes_from(int first, int last);

}  // namespace sbstlab
