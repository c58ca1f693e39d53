#pragma once

#include "instrument/tool/runtime.hpp"

namespace sbstlab::instrument {

/// Leaves the optimiser no undefined behaviour to build on: locals start as zero, shifts wrap as
/// the processor's do, and attributes promise nothing.
void define_behaviour(llvm::Module& module);

/// A step is a jump back, by a loop or by goto, or a call that may recur. Returns where they land.
std::vector<llvm::Instruction*> find_steps(llvm::Module& module);

/// Makes endless loops and recursion, bad divisions, bad calls and traps end the execution.
void insert_guards(llvm::Module& module, const Runtime& runtime);

}  // namespace sbstlab::instrument
