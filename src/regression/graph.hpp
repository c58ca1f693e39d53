#pragma once

#include <span>
#include <vector>

#include "core/study.hpp"
#include "suite/network.hpp"

namespace sbstlab::suites {

struct Link {
    std::uint32_t to = 0;
    /// Above 0, and at most 1.
    double weight = 0;
};

/// By node, its links to other nodes, one to each.
using Graph = std::vector<std::vector<Link>>;

/// A suite's network with the weighted class network of Pan et al.: a link from i to j weighs the
/// share of j's features that i reaches without leaving the two.
struct WeightedNetwork : Network {
    explicit WeightedNetwork(Network network);

    Graph graph;
};

Graph reversed(const Graph& graph);

/// The strongly connected components, each before all that it links to.
Lists strong_components(const Graph& graph);

/// Which nodes have a path to one that is `marked`, those included.
std::vector<bool> reaching(const Graph& graph, const std::vector<bool>& marked);

/// Without regard to direction or weight. Paths are those between connected nodes.
struct Shape {
    double path_length = not_applicable;
    double diameter = not_applicable;
    /// Watts and Strogatz's mean, in which a node with fewer than two neighbours counts as 0.
    double clustering = not_applicable;
};

Shape shape_of(const Graph& graph, const Limits& limits);

}  // namespace sbstlab::suites
