#pragma once

#include "instrument/tool/runtime.hpp"

namespace sbstlab::instrument {

/// In the order in which they run.
std::vector<llvm::Function*> constructors_of(llvm::Module& module);

/// Makes sbst_call_subject, which runs constructors, `setup` and the driver, the module's only
/// export.
void enclose(llvm::Module& module, llvm::Function* setup);

/// Drops printing, sends calls of the C library to the runtime's wrappers, and returns what is
/// left that the runtime cannot vouch for.
std::vector<ForeignUse> redirect_library_calls(llvm::Module& module, const Runtime& runtime);

}  // namespace sbstlab::instrument
