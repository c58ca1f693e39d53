#include "program/control_dependence.hpp"

#include <algorithm>
#include <boost/dynamic_bitset.hpp>
#include <set>

namespace sbstlab {
namespace {

using NodeSet = boost::dynamic_bitset<>;

/// The nodes on every way out of the function that starts at one of `next`.
NodeSet inevitable_from(const std::vector<int>& next, const std::vector<NodeSet>& postdominators) {
    NodeSet common(postdominators.size());
    if (next.empty() || next.front() == FlowNode::leaves) return common;
    common.set();
    for (const int node : next) common &= postdominators[node];
    return common;
}

std::vector<NodeSet> find_postdominators(const std::vector<FlowNode>& flow) {
    std::vector<NodeSet> sets(flow.size(), NodeSet(flow.size()).set());
    for (bool changed = true; changed;) {
        changed = false;
        for (std::size_t node = flow.size(); node-- > 0;) {
            NodeSet common = NodeSet(flow.size()).set();
            for (const auto& next : flow[node].next) common &= inevitable_from(next, sets);
            common.set(node);
            changed |= common != sets[node];
            sets[node] = std::move(common);
        }
    }
    return sets;
}

struct Deciders {
    std::set<int> outcomes;
    /// Entering these functions is enough.
    std::set<int> functions;
};

/// Ferrante, Ottenstein and Warren (1987): a node depends on an outcome that makes it inevitable
/// when it was not before.
std::vector<Deciders> find_deciders(const std::vector<FlowNode>& flow, int function) {
    const auto postdominators = find_postdominators(flow);
    std::vector<Deciders> deciders(flow.size());
    for (std::size_t from = 0; from < flow.size(); ++from) {
        if (postdominators[0].test(from)) deciders[from].functions.insert(function);
        for (int taken = 0; flow[from].condition >= 0 && taken < 2; ++taken) {
            const NodeSet decided =
                inevitable_from(flow[from].next[taken], postdominators) - postdominators[from];
            for (auto node = decided.find_first(); node != NodeSet::npos;
                 node = decided.find_next(node)) {
                deciders[node].outcomes.insert(2 * flow[from].condition + taken);
            }
        }
    }
    return deciders;
}

std::vector<int> deciding_outcomes(Deciders deciders, const std::vector<Deciders>& of_functions) {
    std::vector<int> open(deciders.functions.begin(), deciders.functions.end());
    while (!open.empty()) {
        const Deciders& callers = of_functions[open.back()];
        open.pop_back();
        deciders.outcomes.insert(callers.outcomes.begin(), callers.outcomes.end());
        for (const int caller : callers.functions) {
            if (deciders.functions.insert(caller).second) open.push_back(caller);
        }
    }
    return {deciders.outcomes.begin(), deciders.outcomes.end()};
}

}  // namespace

ControlDependence::ControlDependence(const Description& description) {
    std::vector<Deciders> of_conditions(description.conditions.size());
    std::vector<Deciders> of_functions(description.functions.size());
    for (int function = 0; function < std::ssize(description.functions); ++function) {
        const auto& flow = description.functions[function].flow;
        const auto deciders = find_deciders(flow, function);
        for (std::size_t node = 0; node < flow.size(); ++node) {
            if (flow[node].condition >= 0) of_conditions[flow[node].condition] = deciders[node];
            for (const int callee : flow[node].callees) {
                Deciders copy = deciders[node];
                of_functions[callee].outcomes.merge(copy.outcomes);
                of_functions[callee].functions.merge(copy.functions);
            }
        }
    }
    for (const Deciders& each : of_conditions)
        to_condition_.push_back(deciding_outcomes(each, of_functions));
    for (const Deciders& each : of_functions)
        to_function_.push_back(deciding_outcomes(each, of_functions));
}

void ControlDependence::rank_misses_of_condition(int condition, int nearest,
                                                 std::vector<std::uint16_t>& levels) const {
    rank_misses(to_condition_[condition], nearest, levels);
}

void ControlDependence::rank_misses_of_function(int function, int nearest,
                                                std::vector<std::uint16_t>& levels) const {
    rank_misses(to_function_[function], nearest, levels);
}

void ControlDependence::rank_misses(std::vector<int> deciding, int level,
                                    std::vector<std::uint16_t>& levels) const {
    for (std::size_t next = 0; next < deciding.size() && level < no_level; ++level) {
        for (const std::size_t end = deciding.size(); next < end; ++next) {
            const int outcome = deciding[next];
            if (levels[outcome ^ 1] <= level) continue;
            levels[outcome ^ 1] = level;
            const auto& earlier = to_condition_[outcome / 2];
            deciding.insert(deciding.end(), earlier.begin(), earlier.end());
        }
    }
}

}  // namespace sbstlab
