#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "suite/suite.hpp"

namespace sbstlab::suites {

/// What depends on what in the code under test. Nodes are classes or functions, and hold
/// features: methods and fields. docs/suites.md has the files.
struct Network {
    struct Node {
        UnitId id = 0;
        std::string name;
    };
    struct Feature {
        UnitId id = 0;
        /// A position in `nodes`.
        std::uint32_t node = 0;
        bool field = false;
        std::string name;
    };
    /// Positions in `features`: the first calls or accesses the second.
    using Edge = std::pair<std::uint32_t, std::uint32_t>;

    /// "class" or "function": the coverage file whose ids the nodes have.
    std::string unit;
    std::vector<Node> nodes;
    std::vector<Feature> features;
    std::vector<Edge> edges;
    /// By edge, where a user gave links between nodes and no features. Else empty.
    std::vector<double> weights;
};

/// Nothing if the suite has no edges.tsv.
std::optional<Network> read_network(const Suite& suite);

/// The texts of its files, by their names.
std::map<std::string, std::string> format_network(const Network& network);

struct FunctionUses {
    /// As in function.txt.
    UnitId id = 0;
    std::string name;
    /// Ids that no function has are ignored.
    std::vector<UnitId> calls;
    /// Global variables.
    std::vector<std::string> reads;
    std::vector<std::string> writes;
};

/// A function stands for a class whose fields are the globals that it writes, so whoever reads
/// one of them depends on it.
Network network_of_functions(const std::vector<FunctionUses>& functions);

}  // namespace sbstlab::suites
