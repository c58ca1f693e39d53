#pragma once

#include "instrument/tool/flow.hpp"

namespace sbstlab::instrument {

/// An i32 that is 0, or 1 plus the index of the mutant to switch on.
inline constexpr const char* chosen_mutant = "sbst_chosen_mutant";
/// A byte for each mutant, set to 1 wherever the mutant would change a value. A test that leaves it
/// clear on the original cannot detect that mutant. SBST_SETTLED there turns its code off.
inline constexpr const char* reached_mutants = "sbst_reached_mutants";

/// Builds the request's sample of mutants into a whole program (Untch et al.'s schemata), and lists
/// them in the description. The code still has its markers, its locals in memory and its switches
/// as chains of conditions. The two symbols above are placed later.
void insert_mutants(llvm::Module& module, const Observed& observed,
                    const InstrumentRequest& request, Description& description);

}  // namespace sbstlab::instrument
