#pragma once

#include <functional>
#include <stdexcept>

#include "core/process.hpp"
#include "store/folder.hpp"

namespace sbstlab {

/// The folder could not be written, as on a full disk. What it held is unharmed.
struct StorageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Spares jobs from spoiling each other's drafts and reports. The safety of runs does not rest on
/// it, since some network file systems have no locks. The system frees it when its holder dies.
Descriptor wait_for_turn(const ResultFolder& folder, const std::function<void()>& check);

/// Replaces results.h5 with one that also holds the journals' runs and shows `plan`, then removes
/// the finished journals. Safe beside other jobs, and at any moment of death. Calls `check` often,
/// which may throw. Returns how many runs of the plan are stored.
std::uint64_t merge_journals(const ResultFolder& folder, const SharedPlan& plan,
                             const std::function<void()>& check);

}  // namespace sbstlab
