#include "instrument/tool/outlining.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <algorithm>

namespace sbstlab::instrument {
namespace {

/// Each takes one or two milliseconds to compile.
constexpr std::size_t most_inlined_probes = 600;

/// The places of the runtime's sbst_compare functions' arguments.
constexpr unsigned condition_argument = 1;
constexpr unsigned outcome_argument = 3;

struct ProbeCall {
    llvm::CallInst* call;
    /// Guessed, for one execution.
    double frequency;
};

/// Those of the runtime's functions that have branches, and are called all over a subject.
llvm::CallInst* as_probe(llvm::Instruction& instruction) {
    constexpr std::array probes{"sbst_compare", "sbst_check", "sbst_require",
                                "sbst_step",    "sbst_push",  "sbst_pop"};
    auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::StringRef name = call ? call->getCalledOperand()->getName() : "";
    return llvm::any_of(probes, [&](auto start) { return name.starts_with(start); }) ? call
                                                                                     : nullptr;
}

/// The probe that starts an arm of a condition, if it is to stay a call.
llvm::CallInst* call_in_arm(llvm::BasicBlock& arm) {
    llvm::CallInst* const call = as_probe(arm.front());
    const bool belongs = call != nullptr && call->isNoInline() && arm.hasNPredecessors(1) &&
                         call->getCalledOperand()->getName().starts_with("sbst_compare");
    return belongs ? call : nullptr;
}

/// Undoes split_by_outcome, which pays only for a probe that is inlined.
void join_arms(llvm::BasicBlock& block) {
    auto* const branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    if (branch == nullptr || !branch->isConditional()) return;
    llvm::CallInst* const kept = call_in_arm(*branch->getSuccessor(0));
    llvm::CallInst* const twin = call_in_arm(*branch->getSuccessor(1));
    if (!kept || !twin ||
        kept->getArgOperand(condition_argument) != twin->getArgOperand(condition_argument))
        return;
    kept->moveBefore(branch);
    kept->setArgOperand(outcome_argument, branch->getCondition());
    twin->replaceAllUsesWith(kept);
    twin->eraseFromParent();
}

/// Callers come first, so that a helper's frequency is known from the loops that call it.
std::vector<ProbeCall> list_probes(llvm::Module& module) {
    std::vector<ProbeCall> probes;
    llvm::DenseMap<const llvm::Function*, double> calls;
    llvm::CallGraph graph(module);
    for (const llvm::CallGraphNode* node : llvm::ReversePostOrderTraversal(&graph)) {
        llvm::Function* const function = node->getFunction();
        if (function == nullptr || function->isDeclaration()) continue;
        const double entries = calls.contains(function) ? calls[function] : 1;
        const llvm::LoopInfo loops{llvm::DominatorTree(*function)};
        const llvm::BranchProbabilityInfo branches(*function, loops);
        const llvm::BlockFrequencyInfo blocks(*function, branches, loops);
        for (llvm::Instruction& instruction : llvm::instructions(*function)) {
            const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
            if (call == nullptr) continue;
            const double frequency =
                entries *
                static_cast<double>(blocks.getBlockFreq(call->getParent()).getFrequency()) /
                static_cast<double>(blocks.getEntryFreq().getFrequency());
            calls[call->getCalledFunction()] += frequency;
            if (auto* probe = as_probe(instruction)) probes.push_back({probe, frequency});
        }
    }
    return probes;
}

}  // namespace

bool limit_inlined_probes(llvm::Module& module) {
    std::vector<ProbeCall> probes = list_probes(module);
    if (probes.size() <= most_inlined_probes) return false;
    std::ranges::stable_sort(probes, std::greater(), &ProbeCall::frequency);
    for (const ProbeCall& probe : llvm::drop_begin(probes, most_inlined_probes))
        probe.call->setIsNoInline();
    for (llvm::Function& function : module) llvm::for_each(function, join_arms);
    return probes.size() > 2 * most_inlined_probes;
}

}  // namespace sbstlab::instrument
