#include "suite/network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "core/text.hpp"
#include "suite/tsv.hpp"

namespace sbstlab::suites {
namespace {

std::string node_file(const std::string& unit) {
    return unit == "class" ? "classes.tsv" : "functions.tsv";
}

/// The ids of one file, and their positions.
class IdPositions {
public:
    explicit IdPositions(std::string file) : file_(std::move(file)) {}

    UnitId add(const std::string& cell, const Location& where) {
        const UnitId id = id_in(cell, where);
        if (!positions_.emplace(id, positions_.size()).second)
            throw InputError(where, fmt::format("the id {} stands twice", id));
        return id;
    }

    std::uint32_t find(const std::string& cell, const Location& where) const {
        const auto found = positions_.find(id_in(cell, where));
        if (found == positions_.end())
            throw InputError(where, fmt::format("{} has no id {}", file_, cell));
        return found->second;
    }

private:
    std::string file_;
    std::unordered_map<UnitId, std::uint32_t> positions_;
};

double link_weight(std::string cell, const Location& where) {
    std::ranges::replace(cell, ',', '.');
    const auto weight = cell.empty() ? 1 : parse_real(cell);
    if (!weight || *weight < 0 || *weight > 1)
        throw InputError(where, fmt::format("'{:.40}' is not a weight from 0 to 1", cell));
    return *weight;
}

IdPositions read_features(const std::filesystem::path& path, const IdPositions& nodes,
                          Network& network) {
    IdPositions features("features.tsv");
    for_each_record(
        path, {"feature_id", network.unit + "_id", "kind", "name"}, 2,
        [&](const auto& cells, const Location& where) {
            network.features.push_back({features.add(cells[0], where), nodes.find(cells[1], where),
                                        lower_case(cells[2]) == "field", cells[3]});
        });
    return features;
}

}  // namespace

std::optional<Network> read_network(const Suite& suite) {
    const auto edges = suite.find_file("edges.tsv");
    if (!edges) return std::nullopt;
    Network network{suite.find_file("functions.tsv") ? "function" : "class"};
    IdPositions nodes(node_file(network.unit));
    for_each_record(suite.file(node_file(network.unit), "edges.tsv"),
                    {network.unit + "_id", "name"}, 1,
                    [&](const auto& cells, const Location& where) {
                        network.nodes.push_back(
                            {nodes.add(cells[0], where), cells[1].empty() ? cells[0] : cells[1]});
                    });
    const auto features = suite.find_file("features.tsv");
    const IdPositions ends = features ? read_features(*features, nodes, network) : nodes;
    for (std::uint32_t node = 0; !features && node < network.nodes.size(); ++node)
        network.features.push_back({network.nodes[node].id, node});
    for_each_record(
        *edges, {"from", "to", "weight"}, 2, [&](const auto& cells, const Location& where) {
            network.edges.emplace_back(ends.find(cells[0], where), ends.find(cells[1], where));
            if (!features) network.weights.push_back(link_weight(cells[2], where));
        });
    return network;
}

std::map<std::string, std::string> format_network(const Network& network) {
    std::string nodes = network.unit + "_id\tname\n";
    for (const auto& [id, name] : network.nodes)
        nodes += fmt::format("{}\t{}\n", id, tsv_cell(name));
    std::string features = fmt::format("feature_id\t{}_id\tkind\tname\n", network.unit);
    for (const auto& [id, node, field, name] : network.features) {
        features += fmt::format("{}\t{}\t{}\t{}\n", id, network.nodes[node].id,
                                field ? "field" : "method", tsv_cell(name));
    }
    std::string edges = "from\tto\n";
    for (const auto& [from, to] : network.edges)
        edges += fmt::format("{}\t{}\n", network.features[from].id, network.features[to].id);
    return {{node_file(network.unit), nodes}, {"features.tsv", features}, {"edges.tsv", edges}};
}

Network network_of_functions(const std::vector<FunctionUses>& functions) {
    Network network{"function"};
    std::unordered_map<UnitId, std::uint32_t> bodies;
    std::map<std::string, std::map<std::uint32_t, std::uint32_t>> fields_by_writer;
    const auto add_feature = [&](bool field, const std::string& name) {
        const auto position = static_cast<std::uint32_t>(network.features.size());
        network.features.push_back(
            {position, static_cast<std::uint32_t>(network.nodes.size() - 1), field, name});
        return position;
    };
    for (const FunctionUses& function : functions) {
        network.nodes.push_back({function.id, function.name});
        const std::uint32_t body = bodies[function.id] = add_feature(false, function.name);
        for (const std::string& global : function.writes) {
            auto& fields = fields_by_writer[global];
            if (!fields.contains(body))
                network.edges.emplace_back(body, fields[body] = add_feature(true, global));
        }
    }
    for (const FunctionUses& function : functions) {
        const std::uint32_t body = bodies[function.id];
        for (const UnitId called : function.calls) {
            if (called != function.id && bodies.contains(called))
                network.edges.emplace_back(body, bodies[called]);
        }
        for (const std::string& global : function.reads) {
            for (const auto& [writer, field] : fields_by_writer[global])
                network.edges.emplace_back(body, field);
        }
    }
    sort_unique(network.edges);
    return network;
}

}  // namespace sbstlab::suites
