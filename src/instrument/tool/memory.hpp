#pragma once

#include "instrument/tool/runtime.hpp"

namespace sbstlab::instrument {

/// Checks every access: against its object's size where that can be seen, else against the
/// runtime's shadow. Then moves the objects that pointers reach to where the shadow covers them,
/// and lists the globals that the runtime must restore.
void check_memory(llvm::Module& module, const Runtime& runtime);

}  // namespace sbstlab::instrument
