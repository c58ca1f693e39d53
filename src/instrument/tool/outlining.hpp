#pragma once

#include <llvm/IR/Module.h>

namespace sbstlab::instrument {

/// The optimiser's time goes to inlined probes and checks. Of many, only those that are likely to
/// run most often are inlined, and the rest stay calls. True if that is most of them.
bool limit_inlined_probes(llvm::Module& module);

}  // namespace sbstlab::instrument
