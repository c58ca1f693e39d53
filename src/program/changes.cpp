#include "program/changes.hpp"

#include <algorithm>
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

}  // namespace sbstlab
