#include "instrument/tool/shared_probes.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "instrument/tool/guards.hpp"
#include "instrument/tool/probing.hpp"

namespace sbstlab::instrument {
namespace {

llvm::Instruction* if_flag(std::size_t offset, llvm::Instruction* before) {
    llvm::IRBuilder<> builder(before);
    llvm::Value* const flag =
        builder.CreateLoad(builder.getInt8Ty(), shared_address(builder.getContext(), offset));
    return rarely(builder.CreateIsNotNull(flag), before);
}

llvm::Value* call_server(llvm::Instruction* before, const char* name,
                         llvm::ArrayRef<llvm::Value*> arguments, llvm::Type* result = nullptr) {
    llvm::IRBuilder<> builder(before);
    std::vector<llvm::Type*> types;
    for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
    auto callee = before->getModule()->getOrInsertFunction(
        name,
        llvm::FunctionType::get(result != nullptr ? result : builder.getVoidTy(), types, false));
    llvm::cast<llvm::Function>(callee.getCallee())->setCallingConv(llvm::CallingConv::PreserveMost);
    llvm::CallInst* const call = builder.CreateCall(callee, arguments);
    call->setCallingConv(llvm::CallingConv::PreserveMost);
    // The program's own values may stay in registers. A stale flag only costs another call.
    call->setOnlyAccessesInaccessibleMemory();
    return call;
}

/// A local that is left behind in a later block would be allocated anew whenever that runs.
void gather_locals(llvm::Function& function) {
    llvm::BasicBlock& entry = function.getEntryBlock();
    llvm::Instruction* const first_code = &*entry.getFirstNonPHIOrDbgOrAlloca();
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::make_range(first_code->getIterator(), entry.end()))) {
        const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        if (local != nullptr && local->isStaticAlloca()) instruction.moveBefore(first_code);
    }
}

/// A counter in memory would bound the speed of a tight loop. So a function counts in a local,
/// which it hands over around calls.
void count_steps_in(llvm::Function& function, const std::vector<llvm::Instruction*>& steps) {
    const auto instructions = instructions_of(function);
    llvm::IRBuilder<> builder(instructions.front());
    llvm::Value* const local = builder.CreateAlloca(builder.getInt64Ty());
    llvm::Value* const shared =
        shared_address(builder.getContext(), offsetof(sbst_shared, steps_left));
    const auto copy = [&](llvm::Instruction* before, llvm::Value* from, llvm::Value* to) {
        builder.SetInsertPoint(before);
        builder.CreateStore(builder.CreateLoad(builder.getInt64Ty(), from), to);
    };
    copy(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(), shared, local);
    for (llvm::Instruction* step : steps) {
        builder.SetInsertPoint(step);
        llvm::Value* const left =
            builder.CreateSub(builder.CreateLoad(builder.getInt64Ty(), local), builder.getInt64(1));
        builder.CreateStore(left, local);
        llvm::Instruction* const refill = rarely(builder.CreateIsNeg(left), step);
        builder.SetInsertPoint(refill);
        builder.CreateStore(call_server(refill, "sbst_out_of_steps", {}, builder.getInt64Ty()),
                            local);
    }
    for (llvm::Instruction* instruction : instructions) {
        const auto* const call = llvm::dyn_cast<llvm::CallInst>(instruction);
        const bool may_count = call != nullptr && !llvm::isa<llvm::IntrinsicInst>(call) &&
                               !call->getCalledOperand()->getName().starts_with("sbst_");
        if (may_count || llvm::isa<llvm::ReturnInst>(instruction)) copy(instruction, local, shared);
        if (may_count) copy(instruction->getNextNode(), shared, local);
    }
}

struct SharedProber {
    const Runtime& runtime;
    const Marks& marks;
    const Observed& observed;
    bool searches;
    int index = 0;
    std::size_t first_keyword = 0;

    void probe(llvm::Function& function) const {
        gather_locals(function);
        for (llvm::Instruction* instruction : instructions_of(function)) {
            if (as_call_of(instruction, function_marker)) {
                mark_reached(instruction, offsetof(sbst_shared, functions) + index);
                trace(instruction, index + 1);
            } else if (auto* keyword = as_call_of(instruction, keyword_marker);
                       keyword && searches) {
                mark_reached(keyword, offsetof(sbst_shared, keywords) + first_keyword +
                                          index_argument(*keyword));
            } else if (auto* condition = as_call_of(instruction, condition_marker)) {
                probe_condition(*condition);
            } else if (llvm::isa<llvm::ReturnInst>(instruction)) {
                trace(instruction, -index - 1);
            }
        }
    }

    void trace(llvm::Instruction* before, int event) const {
        if (!searches) return;
        call_server(if_flag(offsetof(sbst_shared, is_tracing), before), "sbst_observe_call",
                    {llvm::IRBuilder<>(before).getInt32(event)});
    }

    /// One test serves coverage and distances: the server settles an outcome that is not watched.
    static void observe(llvm::Instruction* before, std::size_t outcome, const Operands& operands) {
        llvm::IRBuilder<> builder(before);
        llvm::Value* const state = builder.CreateLoad(
            builder.getInt8Ty(),
            shared_address(builder.getContext(), offsetof(sbst_shared, outcomes) + outcome));
        builder.SetInsertPoint(
            rarely(builder.CreateICmpULT(state, builder.getInt8(SBST_SETTLED)), before));
        call_server(&*builder.GetInsertPoint(), "sbst_observe",
                    {builder.getInt32(outcome << SBST_OUTCOME_SHIFT | operands.kind),
                     builder.CreateBitCast(operands.a, builder.getInt64Ty()),
                     builder.CreateBitCast(operands.b, builder.getInt64Ty())});
    }

    void probe_condition(llvm::CallInst& marker) const {
        const auto known = observed.conditions.find(index_argument(marker));
        if (known == observed.conditions.end()) return;  // in code that nothing leads to
        const std::size_t condition = known->second;
        const Operands operands =
            searches
                ? operands_of(marker, runtime, marks.conditions[known->first].compares_unsigned)
                : Operands{};
        const std::array arms = split_by_outcome(marker);
        for (const int outcome : {0, 1}) {
            const std::size_t step = 2 * condition + outcome;
            if (searches) {
                observe(arms[outcome], step, operands);
            } else {
                mark_reached(arms[outcome], offsetof(sbst_shared, outcomes) + step);
            }
        }
    }
};

}  // namespace

llvm::Instruction* rarely(llvm::Value* holds, llvm::Instruction* before) {
    return llvm::SplitBlockAndInsertIfThen(
        holds, before, false, llvm::MDBuilder(before->getContext()).createUnlikelyBranchWeights());
}

llvm::Constant* shared_address(llvm::LLVMContext& context, std::size_t offset) {
    return llvm::ConstantExpr::getIntToPtr(
        llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), SBST_SHARED_ADDRESS + offset),
        llvm::PointerType::get(context, 0));
}

void mark_reached(llvm::Instruction* before, std::size_t offset) {
    llvm::IRBuilder<> builder(before);
    builder.SetCurrentDebugLocation({});
    builder.CreateStore(builder.getInt8(1), shared_address(builder.getContext(), offset), true);
}

void insert_shared_probes(const Runtime& runtime, const Marks& marks, const Observed& observed,
                          const Description& description, bool searches) {
    SharedProber prober{runtime, marks, observed, searches};
    for (llvm::Function* function : observed.functions) {
        prober.probe(*function);
        prober.first_keyword += description.functions[prober.index++].keywords.size();
    }
}

void count_shared_steps(llvm::Module& module) {
    for (llvm::Function* function : defined_functions(module)) gather_locals(*function);
    llvm::MapVector<llvm::Function*, std::vector<llvm::Instruction*>> steps;
    for (llvm::Instruction* step : find_steps(module)) {
        while (llvm::isa<llvm::AllocaInst>(step)) step = step->getNextNode();
        steps[step->getFunction()].push_back(step);
    }
    for (const auto& [function, its_steps] : steps) count_steps_in(*function, its_steps);
}

}  // namespace sbstlab::instrument
