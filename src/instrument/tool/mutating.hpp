#pragma once

#include "instrument/tool/flow.hpp"

namespace sbstlab::instrument {

/// An i32 that is 0, or 1 plus the index of the mutant to switch on.
inline constexpr const char* chosen_mutant = "sbst_chosen_mutant";
/// A byte for each mutant, to be set to 1 by a volatile store where it is reached.
inline constexpr const char* reached_mutants = "sbst_reached_mutants";

/// Builds every mutant into a whole program, and lists them in the description. The code still has
/// its markers, its locals in memory and its switches as chains of conditions. It reaches the two
/// symbols above through Module::getOrInsertGlobal; they are placed later.
void insert_mutants(llvm::Module& module, const Observed& observed, Description& description);

}  // namespace sbstlab::instrument
