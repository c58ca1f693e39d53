#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "suite/locations.hpp"
#include "suite/network.hpp"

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
    /// What the user should know of the import.
    std::vector<std::string> remarks;

    // Only write_measured_suite writes what follows.
    /// The changed ids, by their kind of unit.
    std::map<std::string, std::vector<UnitId>> changed;
    std::optional<Network> network;
    /// The texts of other files, such as mutants.tsv.
    std::map<std::string, std::string> tables;
};

/// Makes a suite of `folder`, or adds to the one there, matching tests by name. Files are replaced
/// only if `replace` says so, and none is touched if it throws an InputError. Returns remarks.
std::vector<std::string> write_suite(const Draft& draft, const std::filesystem::path& folder,
                                     bool replace);

/// What write_suite would write to an empty folder: texts by the names of their files.
std::map<std::string, std::string> files_of_new_suite(const Draft& draft);

/// Throws an InputError if `folder` holds a suite's files that no measurement wrote.
void require_measurable(const std::filesystem::path& folder);
/// Makes a suite of `folder`, in place of any that was measured there before. Returns remarks.
std::vector<std::string> write_measured_suite(const Draft& draft,
                                              const std::filesystem::path& folder);

std::string changed_file_name(const std::string& unit, const std::string& first_unit);
/// Ascending, one a line.
std::string format_ids(std::vector<UnitId> ids);

}  // namespace sbstlab::suites
