#include "java/import.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/files.hpp"
#include "java/dependencies.hpp"
#include "suite/import/draft.hpp"

namespace sbstlab::java {
namespace {

using suites::UnitId;

/// The suite's ids for one kind of unit, and new ones for what it does not know.
class KnownIds {
public:
    KnownIds(const std::vector<suites::UnitLocation>& locations, std::string_view unit) {
        for (const suites::UnitLocation& location : locations) {
            if (location.unit != unit) continue;
            ids_[location.name] = location.id;
            next_ = std::max(next_, location.id + 1);
        }
    }

    bool knows(const std::string& name) const { return ids_.contains(name); }
    UnitId operator()(const std::string& name) { return knows(name) ? ids_[name] : next_++; }

private:
    std::map<std::string, UnitId> ids_;
    UnitId next_ = 0;
};

void renumber(suites::Network& network, const suites::Suite& suite) {
    const auto path = suite.file("locations.tsv", "matching classes by name");
    const auto locations = suites::read_locations(path, suite.first_unit());
    KnownIds classes(locations, "class");
    KnownIds methods(locations, "method");
    if (std::ranges::none_of(network.nodes, [&](auto& node) { return classes.knows(node.name); })) {
        throw InputError({path.string()},
                         fmt::format("the suite has none of these classes, such as {}; import "
                                     "JaCoCo's reports on them first",
                                     network.nodes[0].name));
    }
    for (auto& node : network.nodes) node.id = classes(node.name);
    for (auto& feature : network.features)
        feature.id = methods(network.nodes[feature.node].name + '.' + feature.name);
}

Classes required_classes(const Paths& path) {
    Classes classes = read_classes(path);
    if (classes.empty()) throw InputError({path.at(0).string()}, "found no class files");
    return classes;
}

}  // namespace

std::vector<std::string> import_classes(const Paths& classes, const Paths& previous,
                                        bool virtual_dispatch, const std::filesystem::path& folder,
                                        bool replace) {
    const Classes current = required_classes(classes);
    const suites::Suite suite(folder);
    suites::Network network = network_of(current, virtual_dispatch);
    renumber(network, suite);
    auto files = suites::format_network(network);
    std::vector<std::string> remarks{fmt::format("{} classes, {} features and {} edges",
                                                 network.nodes.size(), network.features.size(),
                                                 network.edges.size())};
    if (!previous.empty()) {
        Changes changes = changes_between(required_classes(previous), current);
        remarks.push_back(fmt::format("{} classes have changed", changes.classes.size()));
        for (UnitId& id : changes.classes) id = network.nodes[id].id;
        for (UnitId& id : changes.methods) id = network.features[id].id;
        files[suites::changed_file_name("class", suite.first_unit())] =
            suites::format_ids(changes.classes);
        files[suites::changed_file_name("method", suite.first_unit())] =
            suites::format_ids(changes.methods);
    }
    for (const auto& [name, text] : files) {
        if (const auto path = suite.find_file(name); path && !replace)
            throw InputError({path->string()}, "this file exists; --replace overwrites it");
    }
    for (const auto& [name, text] : files)
        write_file(suite.find_file(name).value_or(folder / name), text);
    return remarks;
}

}  // namespace sbstlab::java
