#pragma once

#include <functional>
#include <string_view>

#include "core/results.hpp"
#include "store/catalog.hpp"

namespace sbstlab {

/// Hands the current runs to `write` as CSV, piece by piece.
void export_csv(const Catalog& catalog, const std::function<void(std::string_view)>& write);

/// The current runs, those still in journals included. Needs no study.
Results load_results(const ResultFolder& folder);

}  // namespace sbstlab
