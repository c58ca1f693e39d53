#pragma once

#include <span>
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

    /// The branches of the chosen functions.
    Targets(const Description& description, const std::vector<bool>& is_chosen);

    std::size_t size() const { return slots_.size(); }
    bool are_paths() const { return !paths_.table.empty(); }
    const PathSet& paths() const { return paths_; }

    /// A target's place in sbst_batch::covered_by, and the length of that array.
    std::uint32_t slot(std::size_t target) const { return slots_[target]; }
    std::size_t slot_count() const;

    /// Fork f (probe/batch.h) has the steps 2f (false) and 2f + 1 (true).
    std::size_t fork_count() const;
    int condition_of(std::size_t fork) const;
    /// Those of a path, in order, or a branch's own.
    std::span<const std::uint32_t> steps_of(std::size_t target) const;
    /// The steps that lead directly to a fork: the one before it on a path, and otherwise those
    /// that it is control dependent on.
    const std::vector<std::uint32_t>& steps_to(std::size_t fork) const { return steps_to_[fork]; }

    int function_of(std::size_t target) const;
    std::string name(std::size_t target) const;
    Aim aim_at(std::size_t target) const;

private:
    void add_branches(const std::vector<bool>& is_chosen);
    void link_paths();

    const Description& description_;
    ControlDependence dependence_;
    PathSet paths_;
    std::vector<std::uint32_t> slots_;
    std::vector<std::vector<std::uint32_t>> steps_to_;
};

}  // namespace sbstlab
