#include "regression/graph.hpp"

#include <algorithm>
#include <bit>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>
#include <tuple>

namespace sbstlab::suites {
namespace {

using NodePairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

/// For each number below `bound`, the distinct second halves of its pairs, ascending.
Lists grouped(NodePairs pairs, std::size_t bound) {
    sort_unique(pairs);
    Lists lists;
    for (const auto& [first, second] : pairs) {
        while (lists.size() < first) lists.end_list();
        lists.items.push_back(second);
    }
    while (lists.size() < bound) lists.end_list();
    return lists;
}

/// Of links that stand twice, the heavier counts.
Graph given_links(const Network& network) {
    std::map<Network::Edge, double> weights;
    for (std::size_t i = 0; i < network.edges.size(); ++i)
        weights[network.edges[i]] = std::max(weights[network.edges[i]], network.weights[i]);
    Graph graph(network.nodes.size());
    for (const auto& [edge, weight] : weights) {
        if (edge.first != edge.second && weight > 0)
            graph[edge.first].push_back({edge.second, weight});
    }
    return graph;
}

/// Every feature of i is a start, so going back to i from j reaches nothing new.
Graph links_by_reach(const Network& network) {
    std::vector<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>> crossings;
    NodePairs inner;
    for (const auto& [from, to] : network.edges) {
        const std::uint32_t i = network.features[from].node;
        const std::uint32_t j = network.features[to].node;
        if (i == j) inner.emplace_back(from, to);
        if (i != j) crossings.emplace_back(i, j, to);
    }
    std::ranges::sort(crossings);
    const Lists uses = grouped(std::move(inner), network.features.size());
    std::vector<double> sizes(network.nodes.size());
    for (const Network::Feature& feature : network.features) ++sizes[feature.node];

    Graph graph(network.nodes.size());
    std::vector<bool> seen(network.features.size());
    std::vector<std::uint32_t> reached;
    const auto reach = [&](std::uint32_t feature) {
        if (!seen[feature]) reached.push_back(feature);
        seen[feature] = true;
    };
    for (auto at = crossings.begin(); at != crossings.end(); reached.clear()) {
        const auto [i, j, first] = *at;
        for (; at != crossings.end() && get<0>(*at) == i && get<1>(*at) == j; ++at)
            reach(get<2>(*at));
        for (std::size_t next = 0; next < reached.size();)
            std::ranges::for_each(uses[reached[next++]], reach);
        graph[i].push_back({j, static_cast<double>(reached.size()) / sizes[j]});
        for (const std::uint32_t feature : reached) seen[feature] = false;
    }
    return graph;
}

NodePairs pairs_of(const Graph& graph) {
    NodePairs pairs;
    for (std::uint32_t from = 0; from < graph.size(); ++from) {
        for (const Link& link : graph[from]) pairs.emplace_back(from, link.to);
    }
    return pairs;
}

double mean_clustering(const Lists& neighbours) {
    double sum = 0;
    std::vector<std::size_t> beside(neighbours.size(), SIZE_MAX);
    for (std::size_t node = 0; node < neighbours.size(); ++node) {
        const auto degree = static_cast<double>(neighbours[node].size());
        for (const std::uint32_t other : neighbours[node]) beside[other] = node;
        std::size_t closed = 0;
        for (const std::uint32_t other : neighbours[node]) {
            for (const std::uint32_t third : neighbours[other]) closed += beside[third] == node;
        }
        if (closed > 0) sum += static_cast<double>(closed) / (degree * (degree - 1));
    }
    return sum / static_cast<double>(neighbours.size());
}

/// Adds to `pairs`, by distance, the nodes that lie so far from 64 starts: a bit for each start.
void count_distances(const Lists& neighbours, std::size_t first, std::vector<double>& pairs) {
    std::vector<std::uint64_t> seen(neighbours.size());
    std::vector<std::uint64_t> arriving(neighbours.size());
    std::vector<std::pair<std::uint32_t, std::uint64_t>> front;
    for (std::size_t node = first; node < std::min(first + 64, seen.size()); ++node)
        front.emplace_back(node, seen[node] = std::uint64_t{1} << (node - first));
    std::vector<std::uint32_t> reached;
    for (std::size_t distance = 1; !front.empty(); ++distance, reached.clear()) {
        for (const auto& [node, starts] : front) {
            for (const std::uint32_t other : neighbours[node]) {
                const std::uint64_t fresh = starts & ~seen[other];
                if (fresh != 0 && arriving[other] == 0) reached.push_back(other);
                arriving[other] |= fresh;
            }
        }
        front.clear();
        for (const std::uint32_t node : reached) {
            seen[node] |= arriving[node];
            pairs[distance] += std::popcount(arriving[node]);
            front.emplace_back(node, std::exchange(arriving[node], 0));
        }
    }
}

}  // namespace

WeightedNetwork::WeightedNetwork(Network network)
    : Network(std::move(network)),
      graph(weights.empty() ? links_by_reach(*this) : given_links(*this)) {}

Graph reversed(const Graph& graph) {
    Graph back(graph.size());
    for (std::uint32_t from = 0; from < graph.size(); ++from) {
        for (const Link& link : graph[from]) back[link.to].push_back({from, link.weight});
    }
    return back;
}

Lists strong_components(const Graph& graph) {
    NodePairs pairs = pairs_of(graph);
    const boost::adjacency_list<> sparse(pairs.begin(), pairs.end(), graph.size());
    std::vector<std::uint32_t> numbers(graph.size());
    const std::uint32_t count = boost::strong_components(
        sparse,
        boost::make_iterator_property_map(numbers.begin(), get(boost::vertex_index, sparse)));
    // Tarjan's algorithm finishes a component after all that it links to.
    pairs.clear();
    for (std::uint32_t node = 0; node < graph.size(); ++node)
        pairs.emplace_back(count - 1 - numbers[node], node);
    return grouped(std::move(pairs), count);
}

std::vector<bool> reaching(const Graph& graph, const std::vector<bool>& marked) {
    std::vector<std::uint32_t> ends = first_tests(graph.size());
    std::erase_if(ends, [&](std::uint32_t node) { return !marked[node]; });
    const Graph back = reversed(graph);
    std::vector<bool> reaches(graph.size());
    while (!ends.empty()) {
        const std::uint32_t node = ends.back();
        ends.pop_back();
        if (reaches[node]) continue;
        reaches[node] = true;
        for (const Link& link : back[node]) ends.push_back(link.to);
    }
    return reaches;
}

Shape shape_of(const Graph& graph, const Limits& limits) {
    NodePairs pairs = pairs_of(graph);
    for (const auto& [from, to] : pairs_of(graph)) pairs.emplace_back(to, from);
    const Lists neighbours = grouped(std::move(pairs), graph.size());
    std::vector<double> by_distance(graph.size());
    for (std::size_t first = 0; first < graph.size(); first += 64) {
        limits.check();
        count_distances(neighbours, first, by_distance);
    }
    Shape shape{.clustering = mean_clustering(neighbours)};
    double connected = 0;
    double sum = 0;
    for (std::size_t distance = 1; distance < graph.size() && by_distance[distance] > 0;
         ++distance) {
        shape.diameter = static_cast<double>(distance);
        connected += by_distance[distance];
        sum += by_distance[distance] * shape.diameter;
        shape.path_length = sum / connected;
    }
    return shape;
}

}  // namespace sbstlab::suites
