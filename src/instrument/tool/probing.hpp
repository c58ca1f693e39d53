#pragma once

#include "instrument/tool/flow.hpp"
#include "instrument/tool/runtime.hpp"

namespace sbstlab::instrument {

/// Replaces the markers by the runtime's probes, and removes those of functions not observed.
/// Variables must be in registers already, so that a condition's operands can be traced.
void insert_probes(llvm::Module& module, const Runtime& runtime, const Marks& marks,
                   const Observed& observed, const Description& description,
                   const std::vector<std::uint32_t>& path_starts);

}  // namespace sbstlab::instrument
