#include "regression/propagation.hpp"

#include <algorithm>
#include <optional>
#include <queue>

namespace sbstlab::suites {
namespace {

using Sums = std::vector<double>;

/// Links of weight 1 make a sum count paths, of which there can be more than a double holds.
constexpr double largest_sum = 1e200;
/// For pruning, no link weighs more than this, so that long paths of heavy links end too.
constexpr double pruning_decay = 0.7;

/// A simple path never returns to a strongly connected component that it has left. So paths are
/// enumerated inside components only, and sums are handed from one component to the next.
class SimplePaths {
public:
    /// With `remember`, each node's paths are enumerated once for all calls of spread.
    SimplePaths(const Graph& graph, std::int64_t steps, bool remember, const Limits& limits)
        : limits_(limits),
          components_(strong_components(graph)),
          inner_(graph.size()),
          outer_(graph.size()),
          floors_(components_.size()),
          on_path_(graph.size()),
          sums_(graph.size()),
          known_(remember ? graph.size() : 1) {
        const Lists component_of = components_.inverted(graph.size());
        for (std::uint32_t from = 0; from < graph.size(); ++from) {
            for (const Link& link : graph[from]) {
                const bool inside = component_of[from][0] == component_of[link.to][0];
                (inside ? inner_ : outer_)[from].push_back(link);
            }
            std::ranges::stable_sort(inner_[from], std::greater(), &Link::weight);
        }
        share_steps(steps);
    }

    bool pruned() const { return std::ranges::count(floors_, 0) < std::ssize(floors_); }

    /// For each j, the sum over i other than j of starts[i] * Pb(i, j).
    Sums spread(const Sums& starts) {
        Sums entering(starts.size());
        Sums arrived(starts.size());
        for (std::size_t component = 0; component < components_.size(); ++component) {
            for (const std::uint32_t entry : components_[component]) {
                const double weight = starts[entry] + entering[entry];
                arrived[entry] += entering[entry];
                if (weight == 0 || inner_[entry].empty()) continue;
                for (const Link& path : paths_from(entry, component))
                    arrived[path.to] += weight * path.weight;
            }
            for (const std::uint32_t node : components_[component]) {
                arrived[node] = std::min(arrived[node], largest_sum);
                const double weight = starts[node] + arrived[node];
                if (weight == 0) continue;
                for (const Link& link : outer_[node]) entering[link.to] += weight * link.weight;
            }
        }
        return arrived;
    }

private:
    struct Step {
        const Link* next = nullptr;
        std::uint32_t node = 0;
        double weight = 1;
        /// The weight as pruning sees it.
        double worth = 1;
    };

    /// Adds to sums_ the links of `start`, and its longer paths that are worth `floor` or more.
    /// False if the steps run out.
    bool enumerate(std::uint32_t start, double floor, std::int64_t& steps) {
        path_.assign(1, {inner_[start].data(), start});
        on_path_[start] = 1;
        while (!path_.empty()) {
            Step& last = path_.back();
            const std::vector<Link>& links = inner_[last.node];
            const bool more = last.next != links.data() + links.size() && --steps >= 0;
            const double worth = more ? last.worth * std::min(last.next->weight, pruning_decay) : 0;
            if (!more || (worth < floor && path_.size() > 1)) {
                on_path_[last.node] = 0;
                path_.pop_back();
                continue;
            }
            if ((steps & 0xfffff) == 0) limits_.check();
            const Link& link = *last.next++;
            if (on_path_[link.to] != 0) continue;
            const double weight = last.weight * link.weight;
            sums_[link.to] += weight;
            on_path_[link.to] = 1;
            path_.push_back({inner_[link.to].data(), link.to, weight, worth});
        }
        return steps >= 0;
    }

    bool fits(std::size_t component, double floor, std::int64_t& steps) {
        return std::ranges::all_of(components_[component], [&](std::uint32_t start) {
            return enumerate(start, floor, steps);
        });
    }

    /// 0 if all paths take at most half of the steps, else the lowest floor that the rest allow.
    double lowest_floor(std::size_t component, std::int64_t& steps) {
        std::int64_t half = steps / 2;
        steps -= half;
        if (fits(component, 0, half)) {
            steps += half;
            return 0;
        }
        double floor = 1;
        while (floor > 1e-300 && fits(component, floor * pruning_decay, steps))
            floor *= pruning_decay;
        return floor;
    }

    /// The smallest component first, so that the largest gets what the others leave.
    void share_steps(std::int64_t steps) {
        const auto size_of = [&](std::uint32_t component) { return components_[component].size(); };
        std::vector<std::uint32_t> cyclic = first_tests(components_.size());
        std::erase_if(cyclic, [&](std::uint32_t component) { return size_of(component) == 1; });
        std::ranges::stable_sort(cyclic, {}, size_of);
        for (std::size_t i = 0; i < cyclic.size(); ++i) {
            std::int64_t share = steps / static_cast<std::int64_t>(cyclic.size() - i);
            steps -= share;
            floors_[cyclic[i]] = lowest_floor(cyclic[i], share);
            steps += std::max<std::int64_t>(share, 0);
        }
        std::ranges::fill(sums_, 0);
    }

    const std::vector<Link>& paths_from(std::uint32_t start, std::size_t component) {
        const bool remember = known_.size() > 1;
        std::vector<Link>& paths = known_[remember ? start : 0];
        if (remember && !paths.empty()) return paths;
        std::int64_t unlimited = INT64_MAX;
        enumerate(start, floors_[component], unlimited);
        paths.clear();
        for (const std::uint32_t node : components_[component]) {
            if (sums_[node] > 0) paths.push_back({node, std::exchange(sums_[node], 0)});
        }
        return paths;
    }

    const Limits& limits_;
    Lists components_;
    /// Links that stay in their component, the heaviest first, and those that leave it.
    Graph inner_, outer_;
    std::vector<double> floors_;
    std::vector<Step> path_;
    std::vector<std::uint8_t> on_path_;
    Sums sums_;
    Graph known_;
};

Sums walks_from(const Graph& graph, Sums ends, std::int64_t max_length) {
    Sums sums(graph.size());
    for (std::int64_t length = 0; length < max_length; ++length) {
        Sums next(graph.size());
        for (std::size_t node = 0; node < graph.size(); ++node) {
            if (ends[node] == 0) continue;
            const double weight = std::min(ends[node], largest_sum);
            for (const Link& link : graph[node]) next[link.to] += weight * link.weight;
        }
        for (std::size_t node = 0; node < graph.size(); ++node) sums[node] += next[node];
        ends = std::move(next);
    }
    return sums;
}

/// Dijkstra's algorithm, since no link makes a path heavier.
Sums best_paths_from(const Graph& graph, std::uint32_t from) {
    Sums best(graph.size());
    std::priority_queue<std::pair<double, std::uint32_t>> open;
    for (open.emplace(best[from] = 1, from); !open.empty();) {
        const auto [weight, node] = open.top();
        open.pop();
        if (weight < best[node]) continue;
        for (const Link& link : graph[node]) {
            if (weight * link.weight > best[link.to])
                open.emplace(best[link.to] = weight * link.weight, link.to);
        }
    }
    return best;
}

/// Pb, a row at a time.
class PropagationRows {
public:
    PropagationRows(const Graph& graph, const Propagation& reading, const Limits& limits)
        : graph_(graph), reading_(reading) {
        if (reading.paths == Propagation::Paths::simple)
            simple_.emplace(graph, reading.steps, true, limits);
    }

    bool pruned() const { return simple_ && simple_->pruned(); }

    Sums row(std::uint32_t from) {
        Sums row(graph_.size());
        row[from] = 1;
        row = simple_ ? simple_->spread(row)
              : reading_.paths == Propagation::Paths::walks
                  ? walks_from(graph_, row, reading_.max_length)
                  : best_paths_from(graph_, from);
        row[from] = 0;
        for (double& chance : row) chance = std::min(chance, reading_.clamp ? 1 : largest_sum);
        return row;
    }

private:
    const Graph& graph_;
    const Propagation& reading_;
    std::optional<SimplePaths> simple_;
};

Importance incoming_importance(const Graph& graph, const Propagation& reading,
                               const Limits& limits) {
    if (reading.paths == Propagation::Paths::simple && !reading.clamp) {
        // The sum over all rows is linear, so one pass gives it.
        SimplePaths paths(graph, reading.steps, false, limits);
        return {paths.spread(Sums(graph.size(), 1)), paths.pruned()};
    }
    PropagationRows rows(graph, reading, limits);
    Importance importance{Sums(graph.size()), rows.pruned()};
    for (std::uint32_t from = 0; from < graph.size(); ++from) {
        limits.check();
        std::ranges::transform(importance.tic, rows.row(from), importance.tic.begin(), std::plus());
    }
    return importance;
}

}  // namespace

void Propagation::declare(Declaration& d) {
    d.choice("paths", paths, {"simple", "walks", "best"},
             "A fault spreads along all paths that repeat no class, along all walks up to "
             "max_length, or along the heaviest path alone");
    d.choice("tic", tic, {"incoming", "outgoing"},
             "A class is important by what depends on it, or by what it depends on");
    d.flag("clamp", clamp,
           "The chance that a fault spreads from one class to another is at most 1");
    d.integer("max_length", max_length, 1, 1000, "Links in a walk");
    d.integer("steps", steps, 0, 1e13,
              "Links to try while counting simple paths in cycles. If they do not suffice, the "
              "lightest paths are left out, and the metric approximate is true");
}

Importance importance_of(const Graph& graph, const Propagation& reading, const Limits& limits) {
    return reading.tic == Propagation::Direction::incoming
               ? incoming_importance(graph, reading, limits)
               : incoming_importance(reversed(graph), reading, limits);
}

std::vector<double> propagation_from(const Graph& graph, std::uint32_t from,
                                     const Propagation& reading) {
    const Limits none;
    return PropagationRows(graph, reading, none).row(from);
}

}  // namespace sbstlab::suites
