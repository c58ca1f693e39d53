#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "suite/matrix.hpp"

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
};

/// A row that names no unit gets `default_unit`.
std::vector<UnitLocation> read_locations(const std::filesystem::path& path,
                                         const std::string& default_unit);

std::string format_locations(const std::vector<UnitLocation>& locations);

/// Quoted where it would not read back as it is.
std::string tsv_cell(std::string_view text);

}  // namespace sbstlab::suites
