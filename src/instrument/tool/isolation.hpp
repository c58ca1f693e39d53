#pragma once

#include "instrument/tool/runtime.hpp"

namespace sbstlab::instrument {

/// Makes sbst_call_subject, which runs constructors, `setup` and the driver, the module's only
/// export.
void enclose(llvm::Module& module, llvm::Function* setup);

/// Drops printing, sends calls of the C library to the runtime's wrappers, and returns what is
/// left that the runtime cannot vouch for.
std::vector<ForeignUse> redirect_library_calls(llvm::Module& module, const Runtime& runtime);

}  // namespace sbstlab::instrument
