#pragma once

#include <string>
#include <vector>

#include "probe/batch.h"
#include "program/control_dependence.hpp"
#include "program/manifest.hpp"
#include "program/paths.hpp"

namespace sbstlab {

/// What a subject needs to tell how close an execution comes to one target.
struct Aim {
    std::vector<sbst_guide> guides;
    /// Those that the guides speak of.
    std::vector<int> conditions;
    /// The approach level of an execution that misses at its first chance.
    int farthest_level = 1;
};

/// The branches or paths to cover. They follow from the code alone.
class Targets {
public:
    /// `description` outlives this.
    Targets(const Description& description, const Manifest& manifest);

    std::size_t size() const { return slots_.size(); }
    bool are_paths() const { return !paths_.table.empty(); }
    const PathSet& paths() const { return paths_; }

    /// A target's place in sbst_batch::covered_by, and the length of that array.
    std::uint32_t slot(std::size_t target) const { return slots_[target]; }
    std::size_t slot_count() const;

    int function_of(std::size_t target) const;
    std::string name(std::size_t target) const;
    Aim aim_at(std::size_t target) const;

private:
    const Description& description_;
    ControlDependence dependence_;
    PathSet paths_;
    std::vector<std::uint32_t> slots_;
};

}  // namespace sbstlab
