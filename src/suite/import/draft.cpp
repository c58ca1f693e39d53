#include "suite/import/draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <unordered_map>

#include "core/files.hpp"
#include "core/table.hpp"
#include "suite/suite.hpp"

namespace sbstlab::suites {
namespace {

using FileTexts = std::map<std::string, std::string>;
/// For each line of the folder's files, the imported test that goes there, if any.
using Placement = std::vector<const DraftTest*>;

/// Tools spell one test as a/b.py::c, a.b.c, a_b_c or a.b#c().
std::string loose_name(std::string name) {
    boost::replace_first(name, ".py::", ".");
    if (name.ends_with("()")) name.resize(name.size() - 2);
    std::string loose;
    for (const unsigned char letter : name) {
        const bool kept = std::isalnum(letter) != 0 || letter > 127;
        if (kept || !loose.ends_with('_')) loose += kept ? static_cast<char>(letter) : '_';
    }
    return loose;
}

/// Gives each line the test that alone has its key, if no other free line has that key too.
template <class LineKey, class TestKey>
void match_by(Placement& placed, std::vector<const DraftTest*>& left, const LineKey& line_key,
              const TestKey& test_key) {
    std::unordered_map<std::string, std::pair<Order, int>> claims;
    for (TestIndex line = 0; line < placed.size(); ++line) {
        if (placed[line] == nullptr) claims[line_key(line)].first.push_back(line);
    }
    for (const DraftTest* test : left) ++claims[test_key(*test)].second;
    std::erase_if(left, [&](const DraftTest* test) {
        const auto& [lines, tests] = claims[test_key(*test)];
        if (lines.size() != 1 || tests != 1) return false;
        placed[lines[0]] = test;
        return true;
    });
}

Placement place_tests(const Draft& draft, const Suite* old) {
    std::vector<const DraftTest*> left;
    left.reserve(draft.tests.size());
    for (const DraftTest& test : draft.tests) left.push_back(&test);
    Placement placed;
    if (old != nullptr && (draft.tests[0].name.empty() || !old->find_file("tests.tsv"))) {
        if (old->size() == left.size()) return left;
        throw InputError({old->folder().string()},
                         fmt::format("without names tests are matched by position, but the suite "
                                     "has {} and the import {}",
                                     old->size(), left.size()));
    }
    if (old != nullptr) {
        placed.resize(old->size());
        const auto label = [&](TestIndex line) { return old->label(line); };
        const auto loose_label = [&](TestIndex line) { return loose_name(old->label(line)); };
        match_by(placed, left, label, [](const DraftTest& test) { return test.name; });
        match_by(placed, left, loose_label,
                 [](const DraftTest& test) { return loose_name(test.name); });
        match_by(placed, left, loose_label,
                 [](const DraftTest& test) { return loose_name(test.alias); });
        if (left.size() == draft.tests.size()) {
            throw InputError({old->folder().string()},
                             fmt::format("no imported test, such as '{}', has the name of one in "
                                         "the suite, such as '{}'",
                                         left[0]->name, old->label(0)));
        }
    }
    std::ranges::copy_if(left, std::back_inserter(placed),
                         [](auto test) { return !test->obsolete; });
    return placed;
}

/// A test of unknown cost gets the mean.
std::string format_costs(const std::vector<std::optional<double>>& costs) {
    double sum = 0;
    for (const auto& cost : costs) sum += cost.value_or(0);
    const double mean = sum / std::ranges::count(costs, true, &std::optional<double>::has_value);
    std::string text;
    for (const auto& cost : costs) text += fmt::format("{:.12g}\n", cost.value_or(mean));
    return text;
}

FileTexts imported_files(const Draft& draft, const Placement& placed) {
    FileTexts files;
    for (const std::string& stem : draft.stems) {
        std::string& text = files[stem + ".txt"];
        for (const DraftTest* test : placed) {
            std::vector<UnitId> ids;
            if (test != nullptr && test->ids.contains(stem)) ids = test->ids.at(stem);
            std::ranges::sort(ids);
            text += fmt::format("{}\n",
                                fmt::join(ids.begin(), std::unique(ids.begin(), ids.end()), " "));
        }
    }
    std::vector<std::optional<double>> costs;
    std::string inputs;
    for (const DraftTest* test : placed) {
        costs.push_back(test != nullptr ? test->cost : std::nullopt);
        inputs += escape_input(test != nullptr ? test->input.value_or("") : "") + '\n';
    }
    if (std::ranges::any_of(costs, &std::optional<double>::has_value))
        files["costs.txt"] = format_costs(costs);
    if (draft.tests[0].input) files["inputs.txt"] = inputs;
    return files;
}

/// Adds to `files` those of the old suite that need lines for `added` more tests.
void lengthen_old_files(const Suite& old, std::size_t added, FileTexts& files) {
    for (const auto& [name, path] : old.files()) {
        if (files.contains(name)) continue;
        if (name == "costs.txt") {
            std::vector<std::optional<double>> costs(old.costs().begin(), old.costs().end());
            costs.resize(costs.size() + added);
            files[name] = format_costs(costs);
        } else if (is_coverage_file(name) || name == "faults.txt" || name == "history.txt" ||
                   name == "inputs.txt") {
            std::string text = read_text(path);
            if (text.empty()) continue;
            if (!text.ends_with('\n')) text += '\n';
            files[name] = text.append(added, '\n');
        }
    }
}

std::string format_names(const Suite* old, const Placement& placed) {
    const auto known = old != nullptr ? old->find_file("tests.tsv") : std::nullopt;
    std::string text = known ? read_text(*known) : "";
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    std::set<std::string_view> seen;
    for (const DraftTest* test : std::span(placed).subspan(known ? old->size() : 0)) {
        const bool one_line = test->name.find_first_of("\n\r") == std::string::npos;
        if (test->name.empty() || !one_line || !seen.insert(test->name).second) {
            throw InputError(
                fmt::format("'{}': each test needs its own name, of one line", test->name));
        }
        text += tsv_cell(test->name) + '\n';
    }
    return text;
}

/// Nothing if the file stays as it is.
std::optional<std::string> merged_locations(const Draft& draft, const Suite* old) {
    std::vector<UnitLocation> locations;
    if (const auto path = old != nullptr ? old->find_file("locations.tsv") : std::nullopt) {
        locations = read_locations(*path, old->first_unit());
    }
    const auto is_outdated = [&](const UnitLocation& at) { return draft.stems.contains(at.unit); };
    if (std::erase_if(locations, is_outdated) == 0 && draft.locations.empty()) return std::nullopt;
    locations.insert(locations.end(), draft.locations.begin(), draft.locations.end());
    return format_locations(locations);
}

void add_names_and_locations(const Draft& draft, const Suite* old, const Placement& placed,
                             FileTexts& files) {
    if (!draft.tests[0].name.empty()) files["tests.tsv"] = format_names(old, placed);
    if (auto text = merged_locations(draft, old)) files["locations.tsv"] = std::move(*text);
}

void refuse_losses(const Draft& draft, const Suite& old, const FileTexts& files, bool replace) {
    const bool renumbers = std::ranges::any_of(
        draft.stems, [](const std::string& stem) { return is_coverage_file(stem + ".txt"); });
    for (const auto& [name, path] : old.files()) {
        if (files.contains(name) && !replace) {
            throw InputError({path.string()}, "this file exists; --replace overwrites it");
        }
        if (renumbers && (name.ends_with("changed.txt") || name.ends_with("weights.txt"))) {
            throw InputError({path.string()},
                             "new coverage may give this file's ids another "
                             "meaning; move it away for the import");
        }
    }
}

}  // namespace

FileTexts files_of_new_suite(const Draft& draft) {
    if (draft.tests.empty()) throw InputError("found no tests");
    const Placement placed = place_tests(draft, nullptr);
    FileTexts files = imported_files(draft, placed);
    add_names_and_locations(draft, nullptr, placed, files);
    return files;
}

std::vector<std::string> write_suite(const Draft& draft, const std::filesystem::path& folder,
                                     bool replace) {
    if (std::ranges::all_of(draft.tests, &DraftTest::obsolete))
        throw InputError("found no tests to import");
    std::optional<Suite> existing;
    if (exists(folder) && !suite_files(folder).empty()) existing.emplace(folder);
    const Suite* const old = existing ? &*existing : nullptr;

    const Placement placed = place_tests(draft, old);
    FileTexts files = imported_files(draft, placed);
    std::vector<std::string> remarks = draft.remarks;
    if (old != nullptr) {
        refuse_losses(draft, *old, files, replace);
        if (placed.size() > old->size()) {
            lengthen_old_files(*old, placed.size() - old->size(), files);
            remarks.push_back(fmt::format("tests new to the suite: {}, such as '{}'",
                                          placed.size() - old->size(), placed.back()->name));
        }
        if (const auto missed = std::ranges::find(placed, nullptr); missed != placed.end()) {
            remarks.push_back(fmt::format("tests that the import lacks: {}, such as '{}'",
                                          std::ranges::count(placed, nullptr),
                                          old->label(missed - placed.begin())));
        }
    }
    add_names_and_locations(draft, old, placed, files);
    std::vector<std::string> names;
    for (const auto& [name, text] : files) {
        write_file(old != nullptr ? old->find_file(name).value_or(folder / name) : folder / name,
                   text);
        names.push_back(name);
    }
    remarks.push_back(fmt::format("{} has {} tests; wrote {}", folder.string(), placed.size(),
                                  fmt::join(names, ", ")));
    return remarks;
}

}  // namespace sbstlab::suites
