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

/// Returns the ends of two new blocks, for false and for true. The outcome is a constant in a probe
/// there, and the optimiser joins the blocks to the subject's own branch.
std::array<llvm::Instruction*, 2> split_by_outcome(llvm::CallInst& marker);

/// The functions of the C library whose wrappers measure a distance.
inline constexpr std::array text_comparisons{"strcmp", "strncmp", "strcasecmp", "strncasecmp",
                                             "memcmp"};

void remove_markers(llvm::Module& module);

}  // namespace sbstlab::instrument
