#pragma once

#include <functional>
#include <stdexcept>

#include "store/folder.hpp"

namespace sbstlab {

/// The folder could not be written, as on a full disk. What it held is unharmed.
struct StorageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Replaces results.h5 with one that also holds the journals' runs and shows `plan`, then removes
/// the finished journals. Safe beside other jobs, and at any moment of death. Calls `check` often,
/// which may throw. Returns how many runs of the plan are stored.
std::uint64_t merge_journals(const ResultFolder& folder, const SharedPlan& plan,
                             const std::function<void()>& check);

}  // namespace sbstlab
