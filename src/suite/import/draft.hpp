#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "suite/locations.hpp"

namespace sbstlab::suites {

struct DraftTest {
    /// Empty for all tests or for none. Tests without names are matched by position.
    std::string name;
    /// By the stem of the file that they go to, such as "line" or "faults".
    std::map<std::string, std::vector<UnitId>> ids;
    std::optional<double> cost;
    std::optional<std::string> input;
    /// Another name that a folder may know it by.
    std::string alias;
    /// It is gone from the project, so a folder that lacks it stays without it.
    bool obsolete = false;
};

/// What an importer has read.
struct Draft {
    std::vector<DraftTest> tests;
    /// The files of ids to write, even if no test has any.
    std::set<std::string> stems;
    std::vector<UnitLocation> locations;
};

/// Makes a suite of `folder`, or adds to the one there, matching tests by name. Files are replaced
/// only if `replace` says so, and none is touched if it throws an InputError. Returns remarks.
std::vector<std::string> write_suite(const Draft& draft, const std::filesystem::path& folder,
                                     bool replace);

}  // namespace sbstlab::suites
