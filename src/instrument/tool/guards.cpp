#include "instrument/tool/guards.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/IntrinsicInst.h>

#include <set>

#include "probe/batch.h"

namespace sbstlab::instrument {
namespace {

template <class FunctionOrCall>
void drop_promises(FunctionOrCall& target) {
    using llvm::Attribute;
    llvm::AttributeMask promises;
    for (const auto kind :
         {Attribute::Memory, Attribute::NoReturn, Attribute::WillReturn, Attribute::MustProgress,
          Attribute::AllocSize, Attribute::OptimizeNone, Attribute::NoUndef, Attribute::NonNull,
          Attribute::NoAlias, Attribute::Dereferenceable, Attribute::DereferenceableOrNull}) {
        promises.addAttribute(kind);
    }
    llvm::AttributeList attributes = target.getAttributes();
    for (const unsigned index : target.getAttributes().indexes()) {
        attributes = attributes.removeAttributesAtIndex(target.getContext(), index, promises);
    }
    target.setAttributes(attributes);
}

void start_as_zero(llvm::AllocaInst& local) {
    const auto size = local.getAllocationSize(local.getDataLayout());
    if (!size) return;  // the runtime clears those of variable length
    llvm::IRBuilder<> builder(local.getNextNode());
    if (local.getAllocatedType()->isSingleValueType() && !local.isArrayAllocation()) {
        builder.CreateStore(llvm::Constant::getNullValue(local.getAllocatedType()), &local);
    } else {
        builder.CreateMemSet(&local, builder.getInt8(0), *size, local.getAlign());
    }
}

void freeze_result(llvm::Instruction& instruction) {
    llvm::Value* const frozen =
        llvm::IRBuilder<>(instruction.getNextNode()).CreateFreeze(&instruction);
    instruction.replaceUsesWithIf(frozen,
                                  [&](const llvm::Use& use) { return use.getUser() != frozen; });
}

void define_intrinsic(llvm::IntrinsicInst& intrinsic) {
    const auto id = intrinsic.getIntrinsicID();
    if (id == llvm::Intrinsic::ctlz || id == llvm::Intrinsic::cttz) {
        intrinsic.setArgOperand(1, llvm::ConstantInt::getFalse(intrinsic.getContext()));
    } else if (id == llvm::Intrinsic::threadlocal_address) {
        intrinsic.replaceAllUsesWith(intrinsic.getArgOperand(0));
        intrinsic.eraseFromParent();
    } else if (id == llvm::Intrinsic::assume) {
        intrinsic.eraseFromParent();
    }
}

void define_instruction(llvm::Instruction& instruction) {
    instruction.dropPoisonGeneratingAnnotations();
    instruction.setMetadata(llvm::LLVMContext::MD_noundef, nullptr);
    if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
        start_as_zero(*local);
    } else if (instruction.isShift()) {
        const unsigned width = instruction.getType()->getScalarSizeInBits();
        instruction.setOperand(
            1, llvm::IRBuilder<>(&instruction).CreateAnd(instruction.getOperand(1), width - 1));
    } else if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction)) {
        freeze_result(instruction);
    } else if (auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
        define_intrinsic(*intrinsic);
    } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
        drop_promises(*call);
    }
}

void guard_division(llvm::Instruction& division, const Runtime& runtime) {
    llvm::IRBuilder<> builder(&division);
    llvm::Type* const type = division.getType();
    llvm::Value* const divisor = division.getOperand(1);
    llvm::Value* traps = builder.CreateIsNull(divisor);
    if (division.getOpcode() == llvm::Instruction::SDiv ||
        division.getOpcode() == llvm::Instruction::SRem) {
        auto* const lowest = llvm::ConstantInt::get(
            type, llvm::APInt::getSignedMinValue(type->getScalarSizeInBits()));
        llvm::Value* const overflows =
            builder.CreateAnd(builder.CreateICmpEQ(division.getOperand(0), lowest),
                              builder.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type)));
        traps = builder.CreateOr(traps, overflows);
    }
    if (type->isVectorTy()) traps = builder.CreateOrReduce(traps);
    runtime.call(
        &division, "sbst_require",
        {builder.CreateNot(traps), runtime.number(SBST_BAD_DIVISION), runtime.site(division)});
}

void guard_instruction(llvm::Instruction& instruction, const Runtime& runtime) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const auto* callee = call ? llvm::dyn_cast<llvm::Function>(call->getCalledOperand()) : nullptr;
    const llvm::StringRef name = callee ? callee->getName() : "";
    if (instruction.isIntDivRem()) {
        const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
        if (!constant || constant->isZero() || constant->isMinusOne())
            guard_division(instruction, runtime);
    } else if (llvm::isa<llvm::UnreachableInst>(instruction) || name == "llvm.trap" ||
               name == "llvm.debugtrap") {
        runtime.call(&instruction, "sbst_fail",
                     {runtime.number(SBST_CRASH), runtime.site(instruction)});
    } else if (call != nullptr && callee == nullptr && !call->isInlineAsm()) {
        runtime.call(&instruction, "sbst_check_call",
                     {call->getCalledOperand(), runtime.site(instruction)});
        runtime.call(&instruction, "sbst_at", {runtime.site(instruction)});
    } else if (callee != nullptr && callee->isDeclaration() && !callee->isIntrinsic() &&
               (!name.starts_with("sbst_") || name.starts_with("sbst_libc_"))) {
        runtime.call(&instruction, "sbst_at", {runtime.site(instruction)});
    }
}

std::set<const llvm::Function*> recursive_functions(llvm::Module& module) {
    std::set<const llvm::Function*> recursive;
    llvm::CallGraph graph(module);
    for (auto component = llvm::scc_begin(&graph); !component.isAtEnd(); ++component) {
        if (!component.hasCycle()) continue;
        for (const llvm::CallGraphNode* node : *component) recursive.insert(node->getFunction());
    }
    return recursive;
}

}  // namespace

void define_behaviour(llvm::Module& module) {
    for (llvm::GlobalVariable& global : module.globals()) {
        // Each thread has its own copy of the whole subject.
        if (!global.isDeclaration()) global.setThreadLocal(false);
    }
    for (llvm::Function& function : module) {
        if (!function.isIntrinsic()) drop_promises(function);
        for (llvm::Instruction* instruction : instructions_of(function))
            define_instruction(*instruction);
    }
}

std::vector<llvm::Instruction*> find_steps(llvm::Module& module) {
    const auto recursive = recursive_functions(module);
    std::vector<llvm::Instruction*> steps;
    for (llvm::Function* function : defined_functions(module)) {
        // The driver's loops over long inputs are no work of the subject's.
        if (function->getName().contains("sbst_fill")) continue;
        llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> back_edges;
        llvm::FindFunctionBackedges(*function, back_edges);
        std::set<const llvm::BasicBlock*> heads;
        for (const auto& edge : back_edges) heads.insert(edge.second);
        // This includes calls through a wrong prototype, which the call graph does not show.
        if (function->hasAddressTaken() || recursive.contains(function))
            heads.insert(&function->getEntryBlock());
        for (llvm::BasicBlock& block : *function) {
            if (heads.contains(&block)) steps.push_back(&*block.getFirstInsertionPt());
        }
    }
    return steps;
}

void insert_guards(llvm::Module& module, const Runtime& runtime) {
    std::vector<llvm::Constant*> callable;
    for (llvm::Function& function : module) {
        function.removeDeadConstantUsers();
        if (function.hasAddressTaken()) callable.push_back(&function);
        for (llvm::Instruction* instruction : instructions_of(function))
            guard_instruction(*instruction, runtime);
    }
    for (llvm::Instruction* step : find_steps(module)) {
        const bool is_call = step->getParent()->isEntryBlock();
        runtime.call(step, is_call ? "sbst_descend" : "sbst_step", {runtime.site(*step)});
    }
    auto* const table =
        llvm::ArrayType::get(llvm::PointerType::get(module.getContext(), 0), callable.size());
    define(module, "sbst_callables", llvm::ConstantArray::get(table, callable));
    define(module, "sbst_callable_count", runtime.number(callable.size()));
}

}  // namespace sbstlab::instrument
