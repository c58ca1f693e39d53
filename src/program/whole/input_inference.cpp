#include <algorithm>
#include <charconv>

#include "program/whole/input_grammar.hpp"

namespace sbstlab {
namespace {

constexpr std::size_t most_inferred_arguments = 32;
constexpr std::size_t most_inferred_files = 4;
constexpr std::size_t most_pieces = 1024;
constexpr std::int64_t longest_inferred_word = 128;
constexpr std::int64_t longest_inferred_content = 1024;
constexpr std::int64_t most_inferred_lines = 16;

/// Twice the length that nine in ten examples keep to.
std::int64_t usual_room(const std::vector<std::string_view>& examples, std::int64_t most) {
    std::vector<std::int64_t> lengths;
    lengths.reserve(examples.size());
    for (const std::string_view example : examples) lengths.push_back(std::ssize(example));
    std::ranges::sort(lengths);
    return std::clamp<std::int64_t>(2 * lengths[lengths.size() * 9 / 10], 8, most);
}

/// Printable ASCII and what else they hold, or any byte if that is much.
InputPart string_like(const std::vector<std::string_view>& examples, std::int64_t longest,
                      int lowest_byte) {
    std::string bytes = bytes_from(' ', '~');
    for (const std::string_view example : examples) bytes += example;
    bytes = alphabet_of(bytes);
    return {.kind = InputPart::Kind::string,
            .high = usual_room(examples, longest),
            .alphabet = bytes.size() > 128 ? bytes_from(lowest_byte, 255) : bytes};
}

/// If nine in ten are numbers: their range with a quarter more at each end, or else any int.
std::optional<InputPart> number_like(const std::vector<std::string_view>& words) {
    std::vector<std::int64_t> numbers;
    for (const std::string_view word : words) {
        int number = 0;
        const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
        if (error == std::errc() && end == word.data() + word.size()) numbers.push_back(number);
    }
    if (10 * numbers.size() < 9 * words.size()) return std::nullopt;
    const auto [low, high] = std::ranges::minmax(numbers);
    const std::int64_t margin = (high - low) / 4 + 1;
    return InputPart::choice(
        {{.kind = InputPart::Kind::number, .low = low - margin, .high = high + margin},
         {.kind = InputPart::Kind::number, .low = INT32_MIN, .high = INT32_MAX}});
}

/// Options and names of files stay whole. Other words are strings first, which mutation can vary.
InputPart word_like(const std::vector<std::string_view>& words,
                    const std::map<std::string, InputPart>& files) {
    if (const auto number = number_like(words)) return *number;
    std::vector<std::string> whole;
    std::vector<std::string> others;
    for (const std::string& word : pieces_of(words, Piece::whole))
        (word.starts_with('-') || files.contains(word) ? whole : others).push_back(word);
    std::vector<InputPart> choices{string_like(words, longest_inferred_word, 1)};
    if (!whole.empty()) choices.insert(choices.begin(), InputPart::one_of(whole));
    if (!others.empty()) choices.push_back(InputPart::one_of(others));
    return InputPart::choice(choices);
}

}  // namespace

std::string bytes_from(int first, int last) {
    std::string bytes;
    for (int byte = first; byte <= last; ++byte) bytes += static_cast<char>(byte);
    return bytes;
}

std::string alphabet_of(std::string_view bytes) {
    std::array<bool, 256> occurs{};
    for (const unsigned char byte : bytes) occurs.at(byte) = true;
    std::string alphabet = bytes_from(0, 255);
    std::erase_if(alphabet, [&](unsigned char byte) { return !occurs.at(byte); });
    return alphabet;
}

std::vector<std::string> pieces_of(const std::vector<std::string_view>& examples, Piece piece) {
    std::map<std::string_view, int> counts;
    for (std::string_view rest : examples) {
        if (piece == Piece::whole) ++counts[rest];
        while (piece != Piece::whole && !rest.empty()) {
            const std::size_t end =
                std::min(rest.find_first_of(piece == Piece::line ? "\n" : " \t\n"), rest.size());
            const std::string_view found = rest.substr(0, piece == Piece::line ? end + 1 : end);
            if (!found.empty()) ++counts[found];
            rest.remove_prefix(std::min(end + 1, rest.size()));
        }
    }
    std::vector<std::pair<std::string_view, int>> ranked(counts.begin(), counts.end());
    std::ranges::stable_sort(ranked, std::greater(),
                             [](const auto& entry) { return entry.second; });
    std::vector<std::string> pieces;
    for (std::size_t i = 0; i < std::min(ranked.size(), most_pieces); ++i)
        pieces.emplace_back(ranked[i].first);
    return pieces;
}

std::vector<std::string_view> contents_of(std::span<const ProgramTest> tests,
                                          const std::string& file) {
    std::vector<std::string_view> contents;
    for (const ProgramTest& test : tests) {
        if (file.empty()) contents.emplace_back(test.input);
        if (const auto found = test.files.find(file); found != test.files.end())
            contents.emplace_back(found->second);
    }
    return contents;
}

InputPart infer_content(const std::vector<std::string_view>& examples) {
    std::vector<std::string_view> filled = examples;
    std::erase(filled, "");
    if (filled.empty()) return {};
    return InputPart::choice(
        {string_like(filled, longest_inferred_content, 0),
         InputPart::repetition(InputPart::one_of(pieces_of(filled, Piece::line)), 0,
                               most_inferred_lines),
         InputPart::one_of(pieces_of(filled, Piece::whole))});
}

std::map<std::string, InputPart> infer_files(std::span<const ProgramTest> tests) {
    std::vector<std::string_view> names;
    for (const ProgramTest& test : tests) {
        for (const auto& [name, content] : test.files) names.emplace_back(name);
    }
    std::map<std::string, InputPart> files;
    for (const std::string& name : pieces_of(names, Piece::whole)) {
        if (files.size() == most_inferred_files) break;
        const auto contents = contents_of(tests, name);
        const InputPart file = InputGrammar::file(infer_content(contents));
        files[name] = contents.size() < tests.size() ? InputPart::optional(file) : file;
    }
    return files;
}

InputPart infer_arguments(std::span<const ProgramTest> tests,
                          const std::map<std::string, InputPart>& files) {
    std::vector<InputPart> positions;
    for (std::size_t at = 0; at < most_inferred_arguments; ++at) {
        std::vector<std::string_view> words;
        for (const ProgramTest& test : tests) {
            if (at < test.arguments.size()) words.emplace_back(test.arguments[at]);
        }
        if (words.empty()) break;
        // A word that a few tests lack stays, or a list of many would hardly ever be complete.
        const InputPart word = InputGrammar::word(word_like(words, files));
        positions.push_back(10 * words.size() < 9 * tests.size() ? InputPart::optional(word)
                                                                 : word);
    }
    return InputPart::sequence(positions);
}

}  // namespace sbstlab
