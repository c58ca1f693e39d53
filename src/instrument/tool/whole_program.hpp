#pragma once

#include <llvm/IR/Module.h>

#include "instrument/tool/marks.hpp"

namespace sbstlab::instrument {

/// Describes and probes the marked code of a whole program, and writes program.bc and server.o.
/// Accesses are not checked: the program behaves as a plain build does, in a process of its own.
void instrument_program(llvm::Module& module, const InstrumentRequest& request, const Marks& marks,
                        Description& description);

}  // namespace sbstlab::instrument
