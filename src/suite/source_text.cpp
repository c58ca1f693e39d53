#include "suite/source_text.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

#include "core/table.hpp"

namespace sbstlab::suites {
namespace {

/// Directives and declarations that can act outside their function.
const Words far_reaching{"static", "extern", "global", "thread_local"};
const Words directives{"define", "undef",  "include", "pragma", "if",
                       "ifdef",  "ifndef", "elif",    "else",   "endif"};
/// A line with one of these matters to tests that never run it.
const Words matter_unrun{"case",     "default",   "catch",   "except", "finally", "def",
                         "class",    "const",     "final",   "yield",  "await",   "import",
                         "nonlocal", "constexpr", "typedef", "using",  "struct",  "enum",
                         "lambda",   "var",       "function"};
/// These decide which statement governs which.
const Words structural{"if", "else", "elif", "for", "while", "do", "switch", "try", "with"};

bool is_word_letter(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c > 127; }

/// Words, comment marks and single signs. A literal is its opening quote, or both if it is closed.
std::vector<std::string_view> code_tokens(std::string_view line) {
    std::vector<std::string_view> tokens;
    for (std::size_t at = 0, end = 0; at < line.size(); at = end) {
        end = at + 1;
        const char first = line[at];
        const std::string_view pair = line.substr(at, 2);
        if (first == '"' || first == '\'') {
            while (end < line.size() && line[end] != first) end += line[end] == '\\' ? 2 : 1;
            tokens.emplace_back(end++ < line.size() ? "''" : "'");
            continue;
        }
        if (pair == "//" || pair == "/*" || pair == "*/") ++end;
        while (is_word_letter(first) && end < line.size() && is_word_letter(line[end])) ++end;
        if (first != ' ' && first != '\t') tokens.push_back(line.substr(at, end - at));
    }
    return tokens;
}

/// Whether the next line starts a statement. With a comment in the way we cannot tell.
bool ends_statement(std::string_view line) {
    const auto tokens = code_tokens(line);
    if (tokens.empty()) return false;
    const auto is_comment = [](auto token) { return among({"//", "/*", "*/", "#"}, token); };
    const auto comment = std::ranges::find_if(tokens, is_comment);
    if (comment == tokens.begin() || (comment != tokens.end() && *comment == "*/")) return false;
    const std::string_view last = *(comment - 1);
    if (is_word_letter(last[0])) return !among({"and", "or", "not", "in", "is"}, last);
    return among({";", "{", "}", ":", ")", "]", "''"}, last);
}

/// What must stay the same for a line to affect only the tests that run it: its indentation, its
/// braces and its control words. None if the line is more or less than whole, ordinary statements.
std::optional<std::string> skeleton(std::string_view line) {
    const auto tokens = code_tokens(line);
    if (!ends_statement(line) || among({"and", "or"}, tokens[0])) return std::nullopt;
    if (!is_word_letter(tokens[0][0]) && tokens[0] != "}") return std::nullopt;
    const bool label = tokens.size() > 1 && tokens[1] == ":";
    std::string shape(line.substr(0, line.find_first_not_of(" \t")));
    int depth = 0;
    for (const std::string_view token : tokens) {
        depth += static_cast<int>(among({"(", "["}, token)) - among({")", "]"}, token);
        if (label || depth < 0 || token == "'" || among(matter_unrun, token)) return std::nullopt;
        if (among(structural, token) || among({"{", "}", ";", "/*", "*/"}, token)) shape += token;
    }
    return depth == 0 ? std::optional(shape) : std::nullopt;
}

}  // namespace

bool among(Words words, std::string_view word) {
    return std::ranges::find(words, word) != words.end();
}

bool continues(std::string_view line) { return trimmed(line).ends_with('\\'); }

bool reaches_far(std::string_view line) {
    const auto tokens = code_tokens(line);
    if (continues(line)) return true;
    if (tokens.size() > 1 && tokens[0] == "#" && among(directives, tokens[1])) return true;
    return std::ranges::any_of(tokens, [](auto token) { return among(far_reaching, token); });
}

bool has_word(const std::vector<std::string>& lines, std::string_view word) {
    return std::ranges::any_of(
        lines, [&](const auto& line) { return std::ranges::count(code_tokens(line), word) > 0; });
}

bool is_indented(std::string_view line, std::size_t indent) {
    return line.find_first_not_of(" \t") >= indent || trimmed(line).starts_with('#');
}

bool surely_yields(const std::vector<std::string>& lines) {
    return !has_word(lines, "def") && std::ranges::any_of(lines, [](const std::string& line) {
        const auto tokens = code_tokens(line);
        return std::ranges::find(tokens, "yield") < std::ranges::find(tokens, "#");
    });
}

bool starts_with_text(const std::vector<std::string>& lines) {
    for (const std::string& line : lines) {
        const auto tokens = code_tokens(line);
        if (tokens.empty() || tokens[0] == "#") continue;
        const bool prefixed = tokens.size() > 1 && among({"r", "R", "u", "U"}, tokens[0]);
        return tokens[prefixed ? 1 : 0].starts_with('\'');
    }
    return false;
}

bool opens_method(std::string_view line) {
    const auto tokens = code_tokens(line);
    const auto opens_type = [](auto token) {
        return among({"class", "interface", "enum", "record", "object", "trait", "new"}, token);
    };
    return std::ranges::count(tokens, ")") > 0 && tokens.back() == "{" &&
           std::ranges::none_of(tokens, opens_type);
}

bool defines_function(const std::vector<std::string>& lines) {
    int depth = 0;
    bool parameters = false;
    bool statement = false;
    bool is_operator = false;
    for (const std::string& line : lines) {
        for (const std::string_view token : code_tokens(line)) {
            if (token == "//") break;
            statement |= token == ")" && depth == 0;  // The end of a long condition.
            depth = std::max(depth + (token == "(" ? 1 : 0) - (token == ")" ? 1 : 0), 0);
            parameters |= token == "(";
            if (depth > 0) continue;
            is_operator |= token == "operator";
            statement |= among(structural, token) ||
                         among({"=", "return", "new", "catch", "synchronized"}, token);
            if (token == "{" && parameters && (is_operator || !statement)) return true;
            if (among({";", "{", "}"}, token)) parameters = statement = is_operator = false;
        }
    }
    return false;
}

std::vector<std::string_view> bound_names(std::string_view line) {
    const auto tokens = code_tokens(line);
    const auto at = [&](std::size_t i) { return i < tokens.size() ? tokens[i] : ""; };
    std::size_t end = 0;
    int depth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        depth += static_cast<int>(among({"(", "["}, at(i))) - among({")", "]"}, at(i));
        const bool compares = at(i + 1) == "=" || among({"=", "!"}, at(i - 1)) ||
                              (among({"<", ">"}, at(i - 1)) && at(i - 2) != at(i - 1));
        if (at(i) == "=" && ((depth == 0 && !compares) || at(i - 1) == ":")) end = std::max(end, i);
        if (at(i) == "in" && end == 0 && among({"for", "async"}, at(0))) end = i;
        if (among({"as", "del"}, at(i))) end = tokens.size();
    }
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < end; ++i) {
        const bool member = at(i - 1) == "." || among({".", "["}, at(i + 1));
        if (is_word_letter(at(i)[0]) && !member) names.push_back(at(i));
    }
    return names;
}

bool keeps_structure(const Edit& edit) {
    const auto same_shape = [](const std::string& from, const std::string& to) {
        const auto shape = skeleton(from);
        return shape && shape == skeleton(to);
    };
    return ends_statement(edit.above) && std::ranges::equal(edit.removed, edit.added, same_shape);
}

}  // namespace sbstlab::suites
