#include "measure/changed_code.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "core/files.hpp"
#include "core/process.hpp"
#include "core/table.hpp"
#include "measure/harness.hpp"
#include "program/changes.hpp"
#include "suite/diff.hpp"

namespace sbstlab::measure {
namespace {

namespace fs = std::filesystem;

/// The lines of `file` that `other` does not have.
std::set<std::int64_t> own_lines(const fs::path& file, const fs::path& other) {
    std::set<std::int64_t> lines;
    for (const auto& diff : suites::parse_diff(decode_text(unified_diff(file, other, "c")), file)) {
        for (const suites::Edit& edit : diff.edits) {
            for (std::int64_t i = 0; i < std::ssize(edit.removed); ++i) lines.insert(edit.line + i);
        }
    }
    return lines;
}

}  // namespace

std::vector<std::size_t> changed_lines(const BuiltProgram& now, const BuiltProgram& before) {
    const Description& description = now.description;
    const std::vector<int> olds = counterparts(description, before.description);
    const std::vector<bool> changed = changed_functions(description, before.description);
    std::map<std::pair<fs::path, fs::path>, std::set<std::int64_t>> edited;
    std::vector<std::size_t> lines;
    for (std::size_t i = 0; i < description.lines.size(); ++i) {
        const SourceLine& line = description.lines[i];
        if (!changed[line.function]) continue;
        const Function& function = description.functions[line.function];
        const int old = olds[line.function];
        // Generated code may name lines of a file that is not at hand.
        const std::pair files(
            now.sources / description.files[line.file],
            old < 0 ? "" : before.sources / before.description.functions[old].file);
        if (line.line != function.line && is_regular_file(files.first) &&
            is_regular_file(files.second)) {
            if (!edited.contains(files)) edited[files] = own_lines(files.first, files.second);
            if (!edited[files].contains(line.line)) continue;
        }
        lines.push_back(i);
    }
    return lines;
}

Literals edited_literals(const BuiltProgram& program, const BuiltProgram& other) {
    static const std::regex literal(
        R"re((-?\b[0-9][0-9a-fA-Fx.]{0,30})|'([A-Za-z])'|"([^"\\% ]{1,40})")re");
    Literals found;
    const std::array lists{&found.numbers, &found.letters, &found.words};
    const auto& others = other.description.files;
    for (const std::string& file : program.description.files) {
        auto twin = std::ranges::find(others, file);
        if (twin == others.end())
            twin = std::ranges::find(others, fs::path(file).filename(),
                                     [](const fs::path& path) { return path.filename(); });
        const fs::path path = program.sources / file;
        const fs::path other_path = twin != others.end() && is_regular_file(other.sources / *twin)
                                        ? other.sources / *twin
                                        : "/dev/null";
        if (!is_regular_file(path) || path.filename().string().starts_with(harness_prefix))
            continue;
        const std::string text = read_file(path);
        if (is_regular_file(other_path) && text == read_file(other_path)) continue;
        const auto lines = split_lines(text);
        for (const std::int64_t number : own_lines(path, other_path)) {
            const std::string_view line = lines.at(number - 1);
            for (std::cregex_iterator match(line.begin(), line.end(), literal), end; match != end;
                 ++match) {
                for (std::size_t kind = 0; kind < lists.size(); ++kind) {
                    const auto& part = (*match)[kind + 1];
                    if (part.matched && std::ranges::count(*lists[kind], part.str()) == 0)
                        lists[kind]->push_back(part);
                }
            }
        }
    }
    return found;
}

std::string unified_diff(const fs::path& from, const fs::path& to, const std::string& label) {
    CommandResult result = run_command(
        {"diff", "-au", "--label", "a/" + label, "--label", "b/" + label, "--", from, to});
    if (result.exit_code > 1) throw std::runtime_error(result.output);
    return std::move(result.output);
}

}  // namespace sbstlab::measure
