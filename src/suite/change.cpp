#include "suite/change.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "core/table.hpp"

namespace sbstlab::suites {
namespace {

using Words = std::initializer_list<std::string_view>;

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

bool among(Words words, std::string_view word) {
    return std::ranges::find(words, word) != words.end();
}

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

bool reaches_far(std::string_view line) {
    const auto tokens = code_tokens(line);
    if (tokens.size() > 1 && tokens[0] == "#" && among(directives, tokens[1])) return true;
    return std::ranges::any_of(tokens, [](auto token) { return among(far_reaching, token); });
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

/// Whether the edit replaces statements, line by line, with others of the same shape.
bool keeps_structure(const Edit& edit) {
    const auto same_shape = [](const std::string& from, const std::string& to) {
        const auto shape = skeleton(from);
        return shape && shape == skeleton(to);
    };
    return ends_statement(edit.above) && std::ranges::equal(edit.removed, edit.added, same_shape);
}

struct SourceFile {
    /// The units of the wanted kind, by their first line.
    std::multimap<std::int64_t, const UnitLocation*> units;
    std::vector<const UnitLocation*> functions;
};

using SourceFiles = std::map<std::string, SourceFile>;

std::string plain_path(const std::string& path) {
    return std::filesystem::path(path).lexically_normal().string();
}

/// Coverage tools give absolute paths, or for the JVM those below the source root.
const SourceFile* find_source(const SourceFiles& files, const std::string& path) {
    if (const auto exact = files.find(path); exact != files.end()) return &exact->second;
    const SourceFile* found = nullptr;
    const bool jvm = among({".java", ".kt", ".scala", ".groovy"},
                           std::filesystem::path(path).extension().native());
    for (const auto& [known, file] : files) {
        if (known.starts_with('/') ? known.ends_with('/' + path)
                                   : jvm && path.ends_with('/' + known)) {
            if (found != nullptr) return nullptr;
            found = &file;
        }
    }
    return found;
}

/// The outermost function whose body holds the whole edit. A signature is no part of the body.
const UnitLocation* function_around(const SourceFile& file, const Edit& edit) {
    const auto last = edit.line + std::max<std::int64_t>(std::ssize(edit.removed) - 1, 0);
    // JaCoCo's first line of a method is its first statement.
    const bool statement = !edit.removed.empty() && trimmed(edit.removed[0]).ends_with(';');
    const UnitLocation* around = nullptr;
    for (const UnitLocation* function : file.functions) {
        const bool inside = function->line < edit.line + (statement ? 1 : 0);
        if (!inside || last > function->last_line) continue;
        if (around == nullptr || function->line < around->line) around = function;
    }
    return around;
}

bool starts_function(const SourceFile& file, std::int64_t line) {
    return std::ranges::count(file.functions, line, &UnitLocation::line) > 0;
}

bool stays_on_its_lines(const SourceFile& file, const Edit& edit) {
    if (!keeps_structure(edit)) return false;
    for (std::size_t i = 0; i < edit.removed.size(); ++i) {
        const auto line = edit.line + static_cast<std::int64_t>(i);
        const bool signature =
            starts_function(file, line) && !trimmed(edit.removed[i]).ends_with(';');
        if (signature || !file.units.contains(line)) return false;
    }
    return true;
}

/// Adds the edit's units to `change`, or says why it cannot.
std::string_view place_edit(const SourceFile& file, const Edit& edit, Change& change) {
    if (std::ranges::any_of(edit.removed, reaches_far) ||
        std::ranges::any_of(edit.added, reaches_far)) {
        return "a directive, or a static or global name, can act anywhere";
    }
    std::int64_t first = edit.line;
    std::int64_t last = edit.line + std::ssize(edit.removed) - 1;
    const bool by_line = change.unit == "line" || change.unit == "statement";
    if (!by_line || !stays_on_its_lines(file, edit)) {
        const UnitLocation* const function = function_around(file, edit);
        if (function == nullptr) return "it is inside no function whose extent is known";
        first = function->line;
        last = function->last_line;
    }
    const auto begin = file.units.lower_bound(first);
    const auto end = file.units.upper_bound(last);
    for (auto unit = begin; unit != end; ++unit) change.ids.push_back(unit->second->id);
    return begin == end ? "no measured unit stands there" : "";
}

}  // namespace

Change place_diff(const std::vector<FileDiff>& diff, const std::vector<UnitLocation>& locations,
                  const std::string& unit) {
    // A test can run a function and take none of its branches, so those would miss it.
    if (!among({"line", "statement", "function", "method"}, unit)) {
        throw InputError(fmt::format(
            "a diff is placed by line, statement, function or method, and not by {}", unit));
    }
    SourceFiles files;
    for (const UnitLocation& location : locations) {
        SourceFile& file = files[plain_path(location.file)];
        if (location.unit == unit) file.units.emplace(location.line, &location);
        if (among({"function", "method"}, location.unit)) file.functions.push_back(&location);
    }
    Change change{unit, {}, {}, true};
    for (const FileDiff& changed : diff) {
        const SourceFile* const file = find_source(files, plain_path(changed.path));
        if (changed.whole || file == nullptr) {
            change.unplaced.push_back(
                changed.path + (changed.whole ? ": the file changed as a whole"
                                              : ": locations.tsv has no single file of that name"));
            continue;
        }
        for (const Edit& edit : changed.edits) {
            if (const auto reason = place_edit(*file, edit, change); !reason.empty()) {
                change.unplaced.push_back(
                    fmt::format("{}:{}: {}", changed.path, edit.line, reason));
            }
        }
    }
    std::ranges::sort(change.ids);
    change.ids.erase(std::unique(change.ids.begin(), change.ids.end()), change.ids.end());
    return change;
}

}  // namespace sbstlab::suites
