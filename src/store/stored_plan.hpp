#pragma once

#include <memory>
#include <string>

#include "spec/plan.hpp"

namespace sbstlab {

/// Covers plans, journals and results.h5. Every later version of sbstlab must read this one.
inline constexpr int format_version = 1;

/// A plan with the JSON under which it is stored.
struct StoredPlan : Plan {
    std::string json;
    /// A digest of the JSON.
    std::string key;
};

using SharedPlan = std::shared_ptr<const StoredPlan>;

std::string plan_key(const std::string& json);
SharedPlan store_plan(const Plan& plan);
/// Throws an InputError, naming `origin`, on a later format.
SharedPlan parse_plan(std::string json, const std::string& origin);

}  // namespace sbstlab
