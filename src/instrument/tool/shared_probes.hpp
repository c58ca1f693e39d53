#pragma once

#include "instrument/tool/flow.hpp"
#include "instrument/tool/runtime.hpp"
#include "probe/server/shared.h"

namespace sbstlab::instrument {

/// Returns the end of a new block, out of the way, that runs if `holds`.
llvm::Instruction* rarely(llvm::Value* holds, llvm::Instruction* before);

/// The probes of a whole program write to constant addresses, at these offsets in sbst_shared.
llvm::Constant* shared_address(llvm::LLVMContext& context, std::size_t offset);
void mark_reached(llvm::Instruction* before, std::size_t offset);

/// Marks outcomes and functions and, for a search, keywords, distances and calls. Variables must be
/// in registers already.
void insert_shared_probes(const Runtime& runtime, const Marks& marks, const Observed& observed,
                          const Description& description, bool searches);

void count_shared_steps(llvm::Module& module);

}  // namespace sbstlab::instrument
