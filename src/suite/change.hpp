#pragma once

#include <string>
#include <vector>

#include "suite/diff.hpp"
#include "suite/locations.hpp"

namespace sbstlab::suites {

/// What differs between the measured version and the next.
struct Change {
    /// The kind of unit that `ids` belong to.
    std::string unit;
    std::vector<UnitId> ids;
    /// Edits that coverage cannot place, each with the reason. Any test may reach them.
    std::vector<std::string> unplaced;
    /// Whether it was read from a diff, where a test without coverage may reach anything.
    bool from_diff = false;
};

/// Whether place_diff takes that kind of unit.
bool places_diffs(const std::string& unit);

/// Finds units of the kind `unit` such that every test that an edit can affect covers one of
/// them. In doubt an edit widens from its line to its function, and from there to `unplaced`.
Change place_diff(const std::vector<FileDiff>& diff, const std::vector<UnitLocation>& locations,
                  const std::string& unit);

}  // namespace sbstlab::suites
