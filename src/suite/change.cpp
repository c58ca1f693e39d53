#include "suite/change.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/table.hpp"
#include "suite/source_text.hpp"

namespace sbstlab::suites {
namespace {

struct SourceFile {
    /// The units of the wanted kind, by their first line.
    std::multimap<std::int64_t, const UnitLocation*> units;
    std::vector<const UnitLocation*> functions;
    bool jvm = false;
    bool python = false;
};

using SourceFiles = std::map<std::string, SourceFile>;

std::string plain_path(const std::string& path) {
    return std::filesystem::path(path).lexically_normal().string();
}

bool is_jvm_source(const std::filesystem::path& path) {
    return among({".java", ".kt", ".scala", ".groovy"}, path.extension().native());
}

/// Coverage tools give absolute paths, or for the JVM those below the source root.
const SourceFile* find_source(const SourceFiles& files, const std::string& path) {
    if (const auto exact = files.find(path); exact != files.end()) return &exact->second;
    const SourceFile* found = nullptr;
    const bool jvm = is_jvm_source(path);
    for (const auto& [known, file] : files) {
        const bool absolute = known.starts_with('/') || known.find(":/") == 1;
        if (absolute ? known.ends_with('/' + path) : jvm && path.ends_with('/' + known)) {
            if (found != nullptr) return nullptr;
            found = &file;
        }
    }
    return found;
}

/// Whether the function's body holds the whole edit. A signature is no part of the body.
bool holds(const SourceFile& file, const UnitLocation& function, const Edit& edit) {
    const auto last = edit.line + std::ssize(edit.removed) - 1;
    if (function.indent > 0) {
        const auto stays = [&](const auto& line) { return is_indented(line, function.indent); };
        const bool docstring = edit.line == function.line + 1 && starts_with_text(edit.added);
        return function.line < edit.line && last <= function.last_line && !docstring &&
               std::ranges::all_of(edit.added, stays);
    }
    // JaCoCo's first line of a method is its first statement.
    const bool statement = (!edit.removed.empty() && trimmed(edit.removed[0]).ends_with(';')) ||
                           (file.jvm && opens_method(edit.above));
    return function.line < edit.line + (statement ? 1 : 0) &&
           std::max(last, edit.line) <= function.last_line;
}

/// The outermost one that holds the edit.
const UnitLocation* function_around(const SourceFile& file, const Edit& edit) {
    const UnitLocation* around = nullptr;
    for (const UnitLocation* function : file.functions) {
        if (holds(file, *function, edit) && (around == nullptr || function->line < around->line))
            around = function;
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
        if (file.python && bound_names(edit.removed[i]) != bound_names(edit.added[i])) return false;
    }
    return true;
}

/// Why the edit can affect tests that never enter its function, if so.
std::string_view reason_to_widen(const SourceFile& file, const Edit& edit) {
    if (file.python) {
        if (has_word(edit.removed, "global") || has_word(edit.added, "global"))
            return "a global name can act anywhere";
        // A test may call a generator and never start it.
        const bool eager = has_word(edit.removed, "yield") && !surely_yields(edit.added);
        return eager ? "a generator may become a plain function" : "";
    }
    if (std::ranges::any_of(edit.removed, reaches_far) ||
        std::ranges::any_of(edit.added, reaches_far) || continues(edit.above)) {
        return "a directive, or a static or global name, can act anywhere";
    }
    return defines_function(edit.added) ? "it may define a function" : "";
}

/// Adds the edit's units to `change`, or says why it cannot.
std::string_view place_edit(const SourceFile& file, const Edit& edit, Change& change) {
    if (const auto reason = reason_to_widen(file, edit); !reason.empty()) return reason;
    std::int64_t first = edit.line;
    std::int64_t last = edit.line + std::ssize(edit.removed) - 1;
    const bool by_line = change.unit == "line" || change.unit == "statement";
    if (!by_line || !stays_on_its_lines(file, edit)) {
        const UnitLocation* const function = function_around(file, edit);
        if (function == nullptr) return "it is inside no function whose extent is known";
        first = function->line;
        last = function->last_line;
    }
    // JaCoCo leaves out the lines, and even the method, from which an exception escaped.
    const auto begin = file.jvm ? file.units.begin() : file.units.lower_bound(first);
    const auto end = file.jvm ? file.units.end() : file.units.upper_bound(last);
    for (auto unit = begin; unit != end; ++unit) change.ids.push_back(unit->second->id);
    return begin == end ? "no measured unit stands there" : "";
}

}  // namespace

bool places_diffs(const std::string& unit) {
    // A test can run a function and take none of its branches, so those would miss it.
    return among({"line", "statement", "function", "method", "class"}, unit);
}

Change place_diff(const std::vector<FileDiff>& diff, const std::vector<UnitLocation>& locations,
                  const std::string& unit) {
    if (!places_diffs(unit)) {
        throw InputError(fmt::format(
            "a diff is placed by line, statement, function, method or class, and not by {}", unit));
    }
    SourceFiles files;
    for (const UnitLocation& location : locations) {
        SourceFile& file = files[plain_path(location.file)];
        if (location.unit == unit) file.units.emplace(location.line, &location);
        if (among({"function", "method"}, location.unit)) file.functions.push_back(&location);
    }
    for (auto& [path, file] : files) {
        file.jvm = is_jvm_source(path);
        file.python = path.ends_with(".py");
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
    sort_unique(change.ids);
    return change;
}

}  // namespace sbstlab::suites
