#include "program/paths.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "probe/batch.h"

namespace sbstlab {
namespace {

constexpr std::size_t most_paths = 20'000;
constexpr std::size_t most_table_cells = 4'000'000;
constexpr std::size_t longest_path = 5'000;
/// Unlike any cell that names a row, or a fork less a column.
constexpr std::uint32_t no_path = 1U << 31;

/// A function's conditions, numbered from 0. Edge 2c + t is outcome t of condition c.
struct ConditionGraph {
    static constexpr int never = -2;

    int start = FlowNode::leaves;
    std::vector<int> edges;
};

struct Loop {
    std::set<int> members;
    std::set<int> back_edges;
};

std::set<int> reachable(const std::vector<int>& edges, int from) {
    std::set<int> found;
    for (std::vector open{from}; !open.empty();) {
        const int node = open.back();
        open.pop_back();
        for (const int to : {edges[2 * node], edges[2 * node + 1]}) {
            if (to >= 0 && found.insert(to).second) open.push_back(to);
        }
    }
    return found;
}

/// A loop is a strongly connected set, and its heads are where it is entered. Without the edges
/// back to them, its inner loops remain. This covers loops made with goto too.
std::vector<Loop> find_loops(const ConditionGraph& graph) {
    std::vector<Loop> loops;
    std::vector<int> edges = graph.edges;
    for (int node = 0; 2 * node < std::ssize(edges);) {
        Loop loop;
        const std::set<int> ahead = reachable(edges, node);
        if (!ahead.contains(node)) {
            ++node;
            continue;
        }
        std::ranges::copy_if(ahead, std::inserter(loop.members, loop.members.end()),
                             [&](int other) { return reachable(edges, other).contains(node); });
        std::set<int> heads{graph.start};
        for (int edge = 0; edge < std::ssize(edges); ++edge) {
            if (!loop.members.contains(edge / 2)) heads.insert(graph.edges[edge]);
        }
        for (int edge = 0; edge < std::ssize(edges); ++edge) {
            if (loop.members.contains(edge / 2) && loop.members.contains(edges[edge]) &&
                heads.contains(edges[edge])) {
                loop.back_edges.insert(edge);
                edges[edge] = ConditionGraph::never;
            }
        }
        loops.push_back(std::move(loop));
    }
    return loops;
}

class PathWalker {
public:
    PathWalker(const Description& description, int function, std::int64_t loop_bound,
               const Location& where, PathSet& set)
        : function_(description.functions[function]),
          loop_bound_(loop_bound),
          where_(where),
          set_(set) {
        const auto own =
            std::ranges::equal_range(description.conditions, function, {}, &Condition::function);
        first_condition_ = static_cast<int>(own.begin() - description.conditions.begin());
        graph_ = {next_condition(function_.flow[0].next[0]), std::vector<int>(2 * own.size())};
        for (const FlowNode& node : function_.flow) {
            for (int taken = 0; node.condition >= 0 && taken < 2; ++taken) {
                graph_.edges[2 * (node.condition - first_condition_) + taken] =
                    next_condition(node.next[taken]);
            }
        }
        loops_ = find_loops(graph_);
        path_.function = function;
    }

    void walk() { set_.starts.push_back(add_row(graph_.start, std::vector<int>(loops_.size()))); }

private:
    int next_condition(const std::vector<int>& next) const {
        const std::vector<int>* nodes = &next;
        for (std::size_t calls = 0; !nodes->empty() && calls < function_.flow.size(); ++calls) {
            if (nodes->size() > 1)
                refuse("has a jump that no condition decides, such as a computed goto;");
            if (nodes->front() == FlowNode::leaves) return FlowNode::leaves;
            const FlowNode& node = function_.flow[nodes->front()];
            if (node.condition >= 0) return node.condition - first_condition_;
            nodes = node.next.data();
        }
        return ConditionGraph::never;
    }

    [[noreturn]] void refuse(const std::string& reason) const {
        throw InputError(
            where_, fmt::format("targets: {} ({}:{}) {} use `targets: branches`", function_.name,
                                function_.file, function_.line, reason));
    }

    /// The row for the path so far, which stands before `node` after `rounds` of each loop.
    std::uint32_t add_row(int node, const std::vector<int>& rounds) {
        if (set_.paths.size() >= most_paths || set_.table.size() > most_table_cells ||
            path_.cells.size() > longest_path) {
            refuse(
                fmt::format("has more paths, or longer ones, than can be targets ({} in all). "
                            "Lower `loop_bound`, or",
                            most_paths));
        }
        const auto row = static_cast<std::uint32_t>(set_.table.size());
        set_.table.resize(row + SBST_ROW_OUTCOMES + graph_.edges.size(), row);
        set_.table[row + SBST_ROW_TARGET] = node == FlowNode::leaves ? set_.paths.size() : no_path;

        if (node == FlowNode::leaves) set_.paths.push_back(path_);
        if (node < 0) return row;
        const std::uint32_t first_fork = add_forks(node, rounds);
        set_.table[row + SBST_ROW_FORK] = first_fork;
        for (const int edge : edges_that_count(node, rounds)) {
            const std::uint32_t cell = row + SBST_ROW_OUTCOMES + edge;
            path_.outcomes.push_back(2 * first_condition_ + edge);
            path_.cells.push_back(cell);
            path_.steps.push_back(2 * first_fork + edge);
            const std::uint32_t next_row = add_row(graph_.edges[edge], after(edge, rounds));
            set_.table[cell] = next_row;
            if (loops_.empty()) set_.strides[path_.outcomes.back()] = next_row - row;
            path_.outcomes.pop_back();
            path_.cells.pop_back();
            path_.steps.pop_back();
        }
        return row;
    }

    /// Returns the fork that the function's first condition would have. One condition comes next,
    /// or any of a loop whose rounds no longer count.
    std::uint32_t add_forks(int node, const std::vector<int>& rounds) {
        const auto spent = std::ranges::find(rounds, loop_bound_);
        const std::set<int> next =
            spent == rounds.end() ? std::set{node} : loops_[spent - rounds.begin()].members;
        const auto first_fork = static_cast<std::uint32_t>(set_.forks.size() - *next.begin());
        for (int column = *next.begin(); column <= *next.rbegin(); ++column)
            set_.forks.push_back(first_condition_ + column);
        return first_fork;
    }

    std::vector<int> edges_that_count(int node, const std::vector<int>& rounds) const {
        const auto spent = std::ranges::find(rounds, loop_bound_);
        if (spent == rounds.end()) return {2 * node + 1, 2 * node};
        const std::set<int>& members = loops_[spent - rounds.begin()].members;
        std::vector<int> exits;
        for (const int member : members) {
            for (const int edge : {2 * member + 1, 2 * member}) {
                if (!members.contains(graph_.edges[edge])) exits.push_back(edge);
            }
        }
        return exits;
    }

    std::vector<int> after(int edge, std::vector<int> rounds) const {
        for (std::size_t i = 0; i < loops_.size(); ++i) {
            if (loops_[i].back_edges.contains(edge)) ++rounds[i];
            if (!loops_[i].members.contains(graph_.edges[edge])) rounds[i] = 0;
        }
        return rounds;
    }

    const Function& function_;
    std::int64_t loop_bound_;
    const Location& where_;
    PathSet& set_;
    int first_condition_ = 0;
    ConditionGraph graph_;
    std::vector<Loop> loops_;
    Path path_;
};

}  // namespace

PathSet enumerate_paths(const Description& description, std::int64_t loop_bound,
                        const Location& where) {
    PathSet set{.strides = std::vector<std::uint32_t>(2 * description.conditions.size())};
    for (int function = 0; function < std::ssize(description.functions); ++function) {
        PathWalker(description, function, loop_bound, where, set).walk();
    }
    std::ranges::replace(set.table, no_path, set.paths.size());
    return set;
}

}  // namespace sbstlab
