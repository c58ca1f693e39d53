#include "program/whole/input_grammar.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sbstlab {
namespace {

constexpr std::int64_t most_grammar_parts = 2'000;
constexpr std::int64_t most_grammar_bytes = 16'384;
constexpr std::int64_t usual_part_length = 16;

/// In `arguments`, each item is whole words until `join` or a leaf makes it the text of one.
enum class Context { words, word, content };

class GrammarReader {
public:
    explicit GrammarReader(std::vector<std::string_view> examples)
        : examples_(std::move(examples)) {}

    InputPart read(const Value& given, Context context) const {
        if (given.is_list()) return InputPart::sequence(read_each(given, context));
        if (!given.is_map()) return InputPart::constant(read_text(given, context));
        const std::string kind = kind_of(given);
        const Value value = given.at(kind);
        if (kind == "optional") return InputPart::optional(read(value, context));
        if (kind == "options") return read_options(value, context);
        if (kind == "one_of") return read_choice(value, context);
        if (kind == "repeat") return read_repetition(given, read(value, context), context);
        if (kind == "tokens")
            return read_repetition(given, read_choice(value, inside(context)), context, true);
        const InputPart text = kind == "join"     ? read(value, inside(context))
                               : kind == "number" ? read_number(value)
                               : kind == "seen"   ? read_seen(value)
                                                  : read_string(given, kind, context);
        return context == Context::words ? InputGrammar::word(text) : text;
    }

private:
    static Context inside(Context context) {
        return context == Context::words ? Context::word : context;
    }

    static std::string kind_of(const Value& given) {
        static const std::map<std::string, std::vector<std::string>> companions{
            {"options", {}},
            {"optional", {}},
            {"one_of", {}},
            {"join", {}},
            {"number", {}},
            {"seen", {}},
            {"bytes", {}},
            {"string", {"alphabet"}},
            {"tokens", {"length", "separator"}},
            {"repeat", {"length", "separator"}}};
        std::vector<std::string> kinds;
        for (auto [kind, keys] : companions) {
            kinds.push_back(kind);
            if (!given.find(kind)) continue;
            keys.push_back(kind);
            given.allow_keys(keys);
            return kind;
        }
        given.allow_keys(kinds);
        given.fail(fmt::format("give one of {}", fmt::join(kinds, ", ")));
    }

    static std::string read_text(const Value& given, Context context) {
        const std::string text = given.is_empty() ? "" : given.text();
        if (context != Context::content && text.find('\0') != std::string::npos)
            given.fail("an argument cannot hold a zero byte");
        return context == Context::words ? text + '\0' : text;
    }

    static std::pair<std::int64_t, std::int64_t> read_lengths(const std::optional<Value>& given) {
        if (!given || given->is_empty()) return {0, usual_part_length};
        const auto ends = given->one_or_many();
        if (ends.empty() || ends.size() > 2) given->fail("give a length, or [shortest, longest]");
        const std::int64_t shortest = ends.front().integer(0, most_grammar_bytes);
        return {shortest, ends.back().integer(shortest, most_grammar_bytes)};
    }

    std::vector<InputPart> read_each(const Value& list, Context context) const {
        std::vector<InputPart> parts;
        for (const Value& item : list.one_or_many()) parts.push_back(read(item, context));
        return parts;
    }

    InputPart read_options(const Value& list, Context context) const {
        std::vector<InputPart> parts = read_each(list, context);
        for (InputPart& part : parts) part = InputPart::optional(part);
        return InputPart::sequence(parts);
    }

    InputPart read_choice(const Value& list, Context context) const {
        const auto items = list.one_or_many();
        if (items.empty()) list.fail("give at least one");
        if (std::ranges::any_of(items,
                                [](const Value& item) { return item.is_map() || item.is_list(); }))
            return InputPart::choice(read_each(list, context));
        std::vector<std::string> texts;
        texts.reserve(items.size());
        for (const Value& item : items) texts.push_back(read_text(item, context));
        return InputPart::one_of(texts);
    }

    static InputPart read_repetition(const Value& given, InputPart part, Context context,
                                     bool is_one_word = false) {
        const auto [low, high] = read_lengths(given.find("length"));
        const auto separator = given.find("separator");
        if (separator && context == Context::words && !is_one_word)
            separator->fail("arguments have no separator; put this inside `join` to make one word");
        const InputPart repeated = InputPart::repetition(
            std::move(part), low, high, separator ? read_text(*separator, inside(context)) : "");
        return is_one_word && context == Context::words ? InputGrammar::word(repeated) : repeated;
    }

    static InputPart read_number(const Value& range) {
        if (!range.is_list() || range.items().size() != 2)
            range.fail("a range is [lowest, highest]");
        const std::int64_t low = range.items()[0].integer();
        return {.kind = InputPart::Kind::number, .low = low, .high = range.items()[1].integer(low)};
    }

    static InputPart read_string(const Value& given, const std::string& kind, Context context) {
        const auto [low, high] = read_lengths(given.at(kind));
        std::string alphabet = kind == "bytes"
                                   ? bytes_from(context == Context::content ? 0 : 1, 255)
                               : context == Context::content ? "\n" + bytes_from(' ', '~')
                                                             : bytes_from(' ', '~');
        if (const auto letters = given.find("alphabet")) {
            alphabet = alphabet_of(read_text(*letters, inside(context)));
            if (alphabet.empty()) letters->fail("give at least one character");
        }
        return {.kind = InputPart::Kind::string, .low = low, .high = high, .alphabet = alphabet};
    }

    InputPart read_seen(const Value& piece) const {
        auto pieces =
            pieces_of(examples_, static_cast<Piece>(piece.choice({"values", "lines", "words"})));
        if (pieces.empty()) piece.fail("the tests have none here");
        return InputPart::one_of(std::move(pieces));
    }

    std::vector<std::string_view> examples_;
};

std::map<std::string, InputPart> read_files(const Value& given,
                                            std::span<const ProgramTest> tests) {
    std::map<std::string, InputPart> files;
    for (const Value::Entry& entry :
         given.is_empty() ? std::vector<Value::Entry>() : given.entries()) {
        if (!is_inner_path(entry.key))
            throw InputError(entry.where,
                             "a file must lie in the program's folder, without . or ..");
        const GrammarReader reader(contents_of(tests, entry.key));
        const InputPart content = reader.read(entry.value, Context::content);
        const bool may_lack = entry.value.is_map() && entry.value.find("optional");
        files[entry.key] = may_lack ? InputPart::optional(InputGrammar::file(content.parts[0]))
                                    : InputGrammar::file(content);
    }
    return files;
}

/// For a program without tests, of which nothing is known.
InputGrammar plain_grammar() {
    const auto text = [](std::int64_t longest, std::string alphabet) {
        return InputPart{
            .kind = InputPart::Kind::string, .high = longest, .alphabet = std::move(alphabet)};
    };
    return {InputPart::repetition(InputGrammar::word(text(usual_part_length, bytes_from(' ', '~'))),
                                  0, 4),
            text(256, bytes_from(0, 255))};
}

}  // namespace

InputPart InputGrammar::word(InputPart part) {
    return InputPart::sequence({std::move(part), InputPart::constant({'\0'})});
}

InputPart InputGrammar::file(InputPart part) {
    return InputPart::sequence({InputPart::constant({file_mark}), std::move(part)});
}

InputGrammar read_input_grammar(const std::optional<Value>& inputs,
                                std::span<const ProgramTest> tests) {
    const Value given = inputs && !inputs->is_empty() ? *inputs : Value::map({}, "inputs", {});
    given.allow_keys({"arguments", "stdin", "files"});
    if (given.entries().empty() && tests.empty()) return plain_grammar();
    std::vector<std::string_view> words;
    for (const ProgramTest& test : tests)
        words.insert(words.end(), test.arguments.begin(), test.arguments.end());
    const auto arguments = given.find("arguments");
    const auto input = given.find("stdin");
    InputGrammar grammar{.files = given.find("files") ? read_files(given.at("files"), tests)
                                                      : infer_files(tests)};
    if (!arguments) grammar.arguments = infer_arguments(tests, grammar.files);
    if (arguments && !arguments->is_empty())
        grammar.arguments = GrammarReader(words).read(*arguments, Context::words);
    grammar.input = input ? GrammarReader(contents_of(tests, "")).read(*input, Context::content)
                          : infer_content(contents_of(tests, ""));
    InputPart all = InputPart::sequence({grammar.arguments, grammar.input});
    for (const auto& [name, part] : grammar.files) all.parts.push_back(part);
    if (all.part_count() > most_grammar_parts || all.byte_count() > most_grammar_bytes) {
        given.fail(
            fmt::format("they may have {} parts and {} bytes of strings in all; shorten some",
                        most_grammar_parts, most_grammar_bytes));
    }
    return grammar;
}

}  // namespace sbstlab
