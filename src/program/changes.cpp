#include "program/changes.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "core/table.hpp"

namespace sbstlab {
namespace {

/// Versions lie in different folders, so files are put in the order of their own names.
std::vector<std::string> lines_of(const std::filesystem::path& folder,
                                  std::vector<std::string> files) {
    std::ranges::stable_sort(files, {},
                             [](const std::filesystem::path& file) { return file.filename(); });
    std::vector<std::string> lines;
    for (const std::string& file : files) {
        const std::string text = read_text(folder / file);
        for (const std::string_view line : split_lines(text)) {
            if (!trimmed(line).empty()) lines.emplace_back(trimmed(line));
        }
    }
    return lines;
}

/// Ukkonen's diagonal method, whose time grows with the distance and not with the square of the
/// size.
std::size_t line_edit_distance(const std::vector<std::string>& from,
                               const std::vector<std::string>& to) {
    const long rows = std::ssize(from);
    const long columns = std::ssize(to);
    constexpr long unreached = -2;
    // For each diagonal, column minus row, the furthest row that the edits so far reach.
    std::vector<long> storage(rows + columns + 3, unreached);
    long* const furthest = storage.data() + rows + 1;
    furthest[0] = -1;
    for (long edits = 0;; ++edits) {
        long left = unreached;
        for (long diagonal = std::max(-edits, -rows); diagonal <= std::min(edits, columns);
             ++diagonal) {
            long row = std::max({furthest[diagonal] + 1, left, furthest[diagonal + 1] + 1});
            row = std::min({row, rows, columns - diagonal});
            while (row < rows && row + diagonal < columns && from[row] == to[row + diagonal]) ++row;
            left = std::exchange(furthest[diagonal], row);
        }
        if (furthest[columns - rows] == rows) return edits;
    }
}

}  // namespace

Changes Changes::none(std::size_t functions) {
    Changes same{std::vector(functions, Change::similar), std::vector<int>(functions)};
    std::iota(same.old_functions.begin(), same.old_functions.end(), 0);
    return same;
}

Changes compare_functions(const std::vector<Function>& before, const std::vector<Function>& after,
                          const std::function<bool(int, int)>& also_alike) {
    Changes result{std::vector(after.size(), Change::added), std::vector(after.size(), -1),
                   std::vector<int>(before.size())};
    std::iota(result.deleted.begin(), result.deleted.end(), 0);
    const auto pair_up = [&](const auto& corresponds) {
        for (int now = 0; now < std::ssize(after); ++now) {
            if (result.old_functions[now] >= 0) continue;
            const auto old = std::ranges::find_if(result.deleted,
                                                  [&](int was) { return corresponds(was, now); });
            if (old == result.deleted.end()) continue;
            const bool similar = before[*old].name == after[now].name &&
                                 before[*old].keywords == after[now].keywords &&
                                 also_alike(*old, now);
            result.changes[now] = similar ? Change::similar : Change::modified;
            result.old_functions[now] = *old;
            result.deleted.erase(old);
        }
    };
    pair_up([&](int was, int now) { return before[was].name == after[now].name; });
    pair_up([&](int was, int now) {
        return (was == 0 && now == 0) || before[was].keywords == after[now].keywords;
    });
    return result;
}

std::vector<int> counterparts(const Description& now, const Description& before) {
    std::multimap<std::string_view, int> by_name;
    for (int i = 0; const Function& function : before.functions)
        by_name.emplace(function.name, i++);
    std::vector<int> found;
    for (const Function& function : now.functions) {
        const auto likeness = [&](int index) {
            const Function& old = before.functions[index];
            return std::pair(std::filesystem::path(old.file).filename() ==
                                 std::filesystem::path(function.file).filename(),
                             old.fingerprint == function.fingerprint);
        };
        int best = -1;
        for (auto [at, end] = by_name.equal_range(function.name); at != end; ++at) {
            if (best < 0 || likeness(at->second) > likeness(best)) best = at->second;
        }
        found.push_back(best);
    }
    return found;
}

std::vector<bool> changed_functions(const Description& now, const Description& before) {
    std::vector<bool> changed;
    for (const int old : counterparts(now, before)) {
        changed.push_back(old < 0 || before.functions[old].fingerprint !=
                                         now.functions[changed.size()].fingerprint);
    }
    return changed;
}

std::vector<std::vector<int>> call_graph(const std::vector<Function>& functions) {
    std::vector<std::vector<int>> graph;
    for (const Function& function : functions) {
        std::set<int> callees;
        for (const FlowNode& node : function.flow)
            callees.insert(node.callees.begin(), node.callees.end());
        graph.emplace_back(callees.begin(), callees.end());
    }
    return graph;
}

std::vector<int> relevance_degrees(const std::vector<std::vector<int>>& graph) {
    std::vector<int> degrees;
    for (int function = 0; function < std::ssize(graph); ++function) {
        std::vector<bool> seen(graph.size());
        std::vector reached{function};
        seen[function] = true;
        for (std::size_t next = 0; next < reached.size(); ++next) {
            for (const int callee : graph[reached[next]]) {
                if (!seen[callee]) reached.push_back(callee);
                seen[callee] = true;
            }
        }
        degrees.push_back(static_cast<int>(reached.size()) - 1);
    }
    return degrees;
}

double change_rate(const std::filesystem::path& folder,
                   const std::vector<std::string>& files_before,
                   const std::vector<std::string>& files_after) {
    const auto before = lines_of(folder, files_before);
    const auto after = lines_of(folder, files_after);
    return static_cast<double>(line_edit_distance(before, after)) /
           static_cast<double>(before.size());
}

double change_rate_by_file(const DescribedSources& before, const DescribedSources& after) {
    std::map<std::string, std::array<std::set<std::string>, 2>> by_name;
    for (const DescribedSources* version : {&before, &after}) {
        for (const Function& function : version->description.functions) {
            // Generated code may name a file that is not at hand.
            if (!is_regular_file(version->folder / function.file)) continue;
            by_name[std::filesystem::path(function.file).filename()][version == &before ? 0 : 1]
                .insert(function.file);
        }
    }
    std::size_t edits = 0;
    std::size_t old_lines = 0;
    for (const auto& [name, files] : by_name) {
        const auto from = lines_of(before.folder, {files[0].begin(), files[0].end()});
        const auto to = lines_of(after.folder, {files[1].begin(), files[1].end()});
        edits +=
            from.empty() || to.empty() ? from.size() + to.size() : line_edit_distance(from, to);
        old_lines += from.size();
    }
    return static_cast<double>(edits) / static_cast<double>(old_lines);
}

}  // namespace sbstlab
