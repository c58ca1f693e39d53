#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/text.hpp"
#include "regression/expected_faults.hpp"
#include "regression/method.hpp"

namespace sbstlab::suites {
namespace {

/// The worth of an earlier failure, against that of the next later one.
constexpr double failure_memory = 0.8;
/// Of a kind of unit for which the change is not known, when it is for another.
constexpr double uninformed_share = 0.1;
/// A unit that neither changed nor depends on the change, against one that only depends on it.
constexpr double unrelated_share = 0.1;

using Ids = std::set<UnitId>;

/// Nothing where no part of the change can be placed. Most real diffs have a part that cannot, such
/// as a test or a manual, and the rest still says where to look first.
std::optional<Ids> changed_ids(const Task& task, const std::string& unit) {
    if (!task.has_change(unit)) return std::nullopt;
    const Change& change = task.change({unit});
    if (!change.unplaced.empty() && change.ids.empty()) return std::nullopt;
    return Ids(change.ids.begin(), change.ids.end());
}

/// What is known of the change, in one kind of unit.
struct Nearness {
    std::optional<Ids> changed;
    /// Those that depend on it, if the network tells.
    std::optional<Ids> impacted;
};

Nearness nearness_of(const Task& task, const std::string& unit) {
    Nearness near{changed_ids(task, unit)};
    if (!task.has_file("edges.tsv")) return near;
    const WeightedNetwork& network = task.network();
    const bool of_features = unit == "method" && network.unit == "class" && network.weights.empty();
    const auto changed = changed_ids(task, network.unit);
    if (!changed || (unit != network.unit && !of_features)) return near;
    std::vector<bool> marked(network.nodes.size());
    for (std::size_t node = 0; node < marked.size(); ++node)
        marked[node] = changed->contains(network.nodes[node].id);
    const auto ids_of = [&](const std::vector<bool>& nodes) {
        Ids ids;
        for (const Network::Feature& feature : network.features) {
            if (nodes[feature.node])
                ids.insert(of_features ? feature.id : network.nodes[feature.node].id);
        }
        return ids;
    };
    if (!near.changed) near.changed = ids_of(marked);
    near.impacted = ids_of(reaching(network.graph, marked));
    return near;
}

void scale_to(std::vector<double>& chances, double share) {
    const double sum = std::accumulate(chances.begin(), chances.end(), 0.0);
    for (double& chance : chances) chance *= sum > 0 ? share / sum : 0;
}

struct HybridOrder {
    Features features;
    Ties ties = Ties::random;
    bool per_cost = false;
    double unchanged = 0.01;
    double inputs = 0.1;
    double history = 1;
    double passes = 2;

    void declare(Declaration& d) {
        d.text("unit", features.unit,
               "One coverage file, or inputs; auto is all that the suite has");
        declare_ties(d, ties);
        declare_per_cost(d, per_cost);
        d.real("unchanged", unchanged, 0, 1,
               "Chance of a fault in a unit that has not changed, against one that has");
        d.real("inputs", inputs, 0, 1, "Weight of the inputs' text, where coverage weighs 1");
        d.real("history", history, 0, 1, "Weight of earlier failures, where coverage weighs 1");
        d.real("passes", passes, 0, 1e6,
               "In a large suite, the search for the k-th test reads at most passes / k of it");
    }

    void check(const Task& task) const {
        task.costs(per_cost);
        suspects(task);
    }

    std::vector<double> unit_chances(const Matrix& matrix, const Nearness& near) const {
        std::vector<double> chances(matrix.columns(), 1);
        for (std::size_t column = 0; near.changed && column < chances.size(); ++column) {
            const UnitId id = matrix.ids()[column];
            if (near.changed->contains(id)) continue;
            const bool unrelated = near.impacted && !near.impacted->contains(id);
            chances[column] = unchanged * (unrelated ? unrelated_share : 1);
        }
        return chances;
    }

    /// The kinds of unit share a weight of 1.
    void add_coverage(const Task& task, const std::vector<std::string>& units,
                      std::vector<Suspects>& all) const {
        std::vector<Nearness> nears;
        nears.reserve(units.size());
        for (const std::string& unit : units) nears.push_back(nearness_of(task, unit));
        std::vector<double> shares(units.size());
        std::ranges::transform(nears, shares.begin(), [](const Nearness& near) {
            return near.changed ? 1 : uninformed_share;
        });
        scale_to(shares, 1);
        for (std::size_t i = 0; i < units.size(); ++i) {
            const Matrix& matrix = task.matrix({units[i]});
            std::vector<double> chances = unit_chances(matrix, nears[i]);
            scale_to(chances, shares[i]);
            all.emplace_back(matrix, chances);
        }
    }

    std::vector<Suspects> find_suspects(const Task& task) const {
        const bool all_kinds = lower_case(features.unit) == "auto";
        std::vector<std::string> units =
            all_kinds ? task.units() : std::vector{task.unit(features)};
        const bool add_inputs = units.size() > 1 && std::erase(units, "inputs") > 0 && inputs > 0;
        std::vector<Suspects> all;
        add_coverage(task, units, all);
        const auto add = [&](const Matrix& matrix, double share, double memory) {
            std::vector<double> chances(matrix.columns(), 1);
            for (std::size_t column = chances.size(); column > 1; --column)
                chances[column - 2] = chances[column - 1] * memory;
            scale_to(chances, share);
            all.emplace_back(matrix, chances);
        };
        if (add_inputs) add(task.matrix({"inputs"}), inputs, 1);
        if (history > 0 && task.has_file("history.txt"))
            add(task.history(), history, failure_memory);
        return all;
    }

    const std::vector<Suspects>& suspects(const Task& task) const {
        return task.shared(
            {}, fmt::format("suspects {} {} {} {}", features.unit, unchanged, inputs, history),
            [&] { return find_suspects(task); });
    }

    Answer run(Task& task) const {
        Order tests = task.tie_order(ties, task.matrix(features));
        if (const auto costs = task.costs(ties == Ties::random && task.has_file("costs.txt"));
            !costs.empty())
            std::ranges::stable_sort(tests, {}, [&](TestIndex test) { return costs[test]; });
        return {ExpectedFaults{suspects(task), task.costs(per_cost), passes, task.limits()}.order(
            tests)};
    }
};

const Registration hybrid_order_method(suite_method<HybridOrder>(
    {"prioritization", "hybrid",
     "The test most likely to show a new fault comes next, judged by all that the suite offers",
     "Ours, after Zhang, Hao, Zhang, Rothermel and Mei 2013", __FILE__}));

}  // namespace
}  // namespace sbstlab::suites
