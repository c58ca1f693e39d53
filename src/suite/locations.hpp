#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "suite/tsv.hpp"

namespace sbstlab::suites {

/// A row of locations.tsv: where a unit stands in the measured version's source.
struct UnitLocation {
    UnitId id = 0;
    std::string file;
    /// 0 where it is not known.
    std::int64_t line = 0;
    std::int64_t last_line = 0;
    /// Such as "line" or "function".
    std::string unit;
    std::string name;
    /// Of a Python function's body, which ends at a line with less.
    std::int64_t indent = 0;
};

/// A row that names no unit gets `default_unit`.
std::vector<UnitLocation> read_locations(const std::filesystem::path& path,
                                         const std::string& default_unit);

std::string format_locations(const std::vector<UnitLocation>& locations);

}  // namespace sbstlab::suites
