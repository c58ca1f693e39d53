#pragma once

#include <llvm/IR/Module.h>

#include <map>
#include <vector>

#include "instrument/tool/marks.hpp"

namespace sbstlab::instrument {

/// How the compiled code corresponds to its description.
struct Observed {
    /// In the order of Description::functions.
    std::vector<llvm::Function*> functions;
    /// From the index of a marked condition to that in Description::conditions.
    std::map<int, int> conditions;
    llvm::Function* setup = nullptr;
};

/// Turns switches into chains of conditions, then fills in the description's functions and
/// conditions from the order in which the compiled code evaluates them.
Observed describe_flow(llvm::Module& module, const Marks& marks, Description& description);

}  // namespace sbstlab::instrument
