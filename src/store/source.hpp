#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/record.hpp"
#include "store/stored_plan.hpp"

namespace sbstlab {

/// Facts about one process that did runs, such as its host and command line.
using Provenance = std::map<std::string, std::string>;

/// A finished run as it is stored.
struct Outcome {
    Record record;
    double seconds = 0;
    const Provenance* process = nullptr;
};

/// Where a run is stored. A folder's runs are all listed in memory, hence the packing.
struct StoredRun {
    /// In the plan.
    std::uint64_t index : 63;
    std::uint64_t ok : 1;
    /// Means what the source wants it to.
    std::uint64_t position : 42;
    std::uint64_t source : 22;
};

struct Listing {
    std::vector<StoredRun> runs;
    std::size_t longest_status = 0;
};

/// Holds runs of one plan: a journal, or a part of results.h5.
class RunSource {
public:
    virtual ~RunSource() = default;

    /// Adds every intact run, marked as coming from source `number`.
    virtual void list(std::uint32_t number, Listing& listing) = 0;
    /// Leaves the record's details alone unless `with_details`.
    virtual void read(std::uint64_t position, bool with_details, Outcome& outcome) = 0;
    /// The run's columns of one detail table, or none for no rows.
    virtual std::vector<DetailColumn> read_table(std::uint64_t position, std::size_t table) {
        Outcome outcome;
        read(position, true, outcome);
        auto& tables = outcome.record.details;
        return table < tables.size() ? std::move(tables[table]) : std::vector<DetailColumn>();
    }
};

/// An empty column of that type.
inline DetailColumn detail_column(DetailTable::Type type) {
    if (type == DetailTable::Type::integer) return std::vector<std::int64_t>();
    if (type == DetailTable::Type::real) return std::vector<double>();
    return std::vector<std::string>();
}

inline std::size_t row_count(const std::vector<DetailColumn>& table) {
    return table.empty() ? 0 : std::visit([](const auto& cells) { return cells.size(); }, table[0]);
}

}  // namespace sbstlab
