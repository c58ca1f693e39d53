#pragma once

#include "instrument/tool/flow.hpp"
#include "instrument/tool/runtime.hpp"

namespace sbstlab::instrument {

/// Replaces the markers by the runtime's probes, and removes those of functions not observed.
/// Variables must be in registers already, so that a condition's operands can be traced.
void insert_probes(llvm::Module& module, const Runtime& runtime, const Marks& marks,
                   const Observed& observed, const Description& description,
                   const std::vector<std::uint32_t>& path_starts);

/// The operands of `a == b` or `a < b`, to which every comparison reduces but for negation.
struct Operands {
    const char* probe;
    /// Flags of sbst_comparison.
    int kind;
    llvm::Value* a;
    llvm::Value* b;
};

/// Computes them before a condition's marker.
Operands operands_of(llvm::CallInst& marker, const Runtime& runtime, bool compares_unsigned);

/// `instruction` if it leaves its function, by returning or by a call that does not return.
llvm::Instruction* exit_point(llvm::Instruction* instruction);

void remove_markers(llvm::Module& module);

}  // namespace sbstlab::instrument
