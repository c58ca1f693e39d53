#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "regression/method.hpp"
#include "regression/propagation.hpp"

namespace sbstlab::suites {
namespace {

/// A figure with more would be a blot.
constexpr std::size_t most_nodes_drawn = 120;
constexpr std::size_t most_links_drawn = 400;

/// The columns of the detail table `network`.
std::vector<DetailColumn> drawing_of(const WeightedNetwork& network, const std::vector<double>& tic,
                                     const std::vector<bool>& changed) {
    std::vector<std::uint32_t> nodes = first_tests(tic.size());
    std::ranges::stable_sort(nodes, std::greater(), [&](std::uint32_t node) { return tic[node]; });
    // Changed nodes come first, but leave half of the room to the others.
    std::size_t favoured = 0;
    std::vector<bool> first(nodes.size());
    for (const std::uint32_t node : nodes)
        first[node] = changed[node] && ++favoured <= most_nodes_drawn / 2;
    std::ranges::stable_partition(nodes, [&](std::uint32_t node) { return first[node]; });
    nodes.resize(std::min(nodes.size(), most_nodes_drawn));

    std::vector<std::pair<std::uint32_t, Link>> rows;
    for (const std::uint32_t node : nodes) {
        for (const Link& link : network.graph[node]) {
            if (std::ranges::count(nodes, link.to) > 0) rows.emplace_back(node, link);
        }
    }
    std::ranges::stable_sort(rows, std::greater(), [](auto& row) { return row.second.weight; });
    rows.resize(std::min(rows.size(), most_links_drawn));

    std::vector<std::string> starts, ends;
    std::vector<double> weights;
    std::vector<std::int64_t> marks;
    const auto add_row = [&](std::uint32_t node, const std::string& end, double weight) {
        starts.push_back(network.nodes[node].name);
        ends.push_back(end);
        weights.push_back(weight);
        marks.push_back(end.empty() && changed[node] ? 1 : 0);
    };
    for (const std::uint32_t node : nodes) add_row(node, "", tic[node]);
    for (const auto& [node, link] : rows) add_row(node, network.nodes[link.to].name, link.weight);
    return {starts, ends, weights, marks};
}

struct BugPropagation {
    enum class Scope { changed, impacted, all };

    Features features;
    Scope scope = Scope::changed;
    Propagation reading;
    double self_weight = 0;
    Ties ties = Ties::random;

    void declare(Declaration& d) {
        d.text("unit", features.unit, "class or function; auto is that of the suite's network");
        d.choice("scope", scope, {"changed", "impacted", "all"},
                 "Which classes count for a test: the changed ones, also those that depend on "
                 "them, or all");
        reading.declare(d);
        d.real("self_weight", self_weight, 0, 1e9,
               "Added to each importance, so that a class on which nothing depends counts too");
        declare_ties(d, ties);
    }

    void check(const Task& task) const {
        const std::string& unit = task.network().unit;
        if (lower_case(features.unit) != "auto" && task.unit(features) != unit) {
            throw InputError(
                fmt::format("bpn works on the unit {}, of which the network is made, "
                            "and not on {}",
                            unit, features.unit));
        }
        task.matrix({unit});
        if (scope != Scope::all) task.change({unit});
    }

    /// A change that cannot be placed may be anywhere.
    static std::vector<bool> changed_nodes(const Task& task) {
        const WeightedNetwork& network = task.network();
        std::vector<bool> changed(network.nodes.size());
        if (!task.has_change(network.unit)) return changed;
        const Change& change = task.change({network.unit});
        const std::set<UnitId> ids(change.ids.begin(), change.ids.end());
        for (std::size_t node = 0; node < changed.size(); ++node)
            changed[node] = !change.unplaced.empty() || ids.contains(network.nodes[node].id);
        return changed;
    }

    std::vector<bool> nodes_in_scope(const Graph& graph, std::vector<bool> changed) const {
        if (scope == Scope::all) changed.assign(changed.size(), true);
        return scope == Scope::impacted ? reaching(graph, changed) : changed;
    }

    Answer run(Task& task) const {
        const WeightedNetwork& network = task.network();
        const std::string key = fmt::format(
            "importance {} {} {} {} {}", static_cast<int>(reading.paths),
            static_cast<int>(reading.tic), reading.clamp, reading.max_length, reading.steps);
        const Importance& importance = task.shared_by_samples(
            key, [&] { return importance_of(network.graph, reading, task.limits()); });
        const std::vector<bool> changed = changed_nodes(task);
        const std::vector<bool> counts = nodes_in_scope(network.graph, changed);
        std::map<UnitId, double> worths;
        for (std::size_t node = 0; node < counts.size(); ++node) {
            if (counts[node]) worths[network.nodes[node].id] = importance.tic[node] + self_weight;
        }
        // TITC is the total of these weights, without feedback.
        const Matrix& covered = task.matrix({network.unit});
        const Weights weights = weights_of(covered, Weighting::supplied, worths);
        Order order = task.tie_order(ties, covered);
        Greedy{covered, weights}.sort_by_total(order);
        return {std::move(order), std::nullopt, importance.approximate,
                task.shared_by_samples("drawing of " + key, [&] {
                    return drawing_of(network, importance.tic, changed);
                })};
    }
};

const Registration bpn_method(suite_method<BugPropagation>(
    {"prioritization", "bpn",
     "Tests come first that cover changed classes from which a fault can spread far",
     "Pan, Li, Zhou and He 2016", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
