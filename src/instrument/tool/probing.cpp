#include "instrument/tool/probing.hpp"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "probe/batch.h"

namespace sbstlab::instrument {
namespace {

/// Looks through negations and conversions of a truth value to the comparison that gave it.
llvm::Value* origin_of(llvm::Value* truth) {
    using namespace llvm::PatternMatch;
    llvm::Value* inner = nullptr;
    llvm::ICmpInst::Predicate predicate{};
    if (match(truth, m_Not(m_Value(inner))) || match(truth, m_ZExtOrSExt(m_Value(inner))) ||
        match(truth, m_Trunc(m_Value(inner))) || match(truth, m_Freeze(m_Value(inner))) ||
        match(truth, m_Intrinsic<llvm::Intrinsic::expect>(m_Value(inner)))) {
        return origin_of(inner);
    }
    if (match(truth, m_ICmp(predicate, m_Value(inner), m_Zero())) &&
        llvm::ICmpInst::isEquality(predicate) && llvm::isa<llvm::CmpInst>(origin_of(inner))) {
        return origin_of(inner);
    }
    return truth;
}

llvm::CallInst* as_text_comparison(llvm::Value* value) {
    for (const char* name : text_comparisons) {
        if (auto* call = as_call_of(value, std::string("sbst_libc_") + name)) return call;
    }
    return nullptr;
}

Operands integer_operands(llvm::IRBuilder<>& builder, Operands operands, bool is_signed) {
    const unsigned bits = operands.a->getType()->getIntegerBitWidth();
    if (bits <= 32) operands.probe = "sbst_compare_narrow";
    if (bits > 64) operands.probe = "sbst_compare_reals";
    operands.kind |= bits > 64 ? SBST_REAL : is_signed ? SBST_SIGNED : 0;
    for (llvm::Value** operand : {&operands.a, &operands.b}) {
        if (bits > 64) {
            *operand = is_signed ? builder.CreateSIToFP(*operand, builder.getDoubleTy())
                                 : builder.CreateUIToFP(*operand, builder.getDoubleTy());
        } else {
            *operand = builder.CreateIntCast(*operand, builder.getInt64Ty(), is_signed);
        }
    }
    return operands;
}

/// `instruction` if it leaves its function, by returning or by a call that does not return.
llvm::Instruction* exit_point(llvm::Instruction* instruction) {
    if (llvm::isa<llvm::ReturnInst>(instruction)) return instruction;
    const bool ends = llvm::isa_and_nonnull<llvm::UnreachableInst>(instruction->getNextNode());
    return ends && llvm::isa<llvm::CallInst>(instruction) ? instruction : nullptr;
}

struct FunctionProber {
    const Runtime& runtime;
    const Marks& marks;
    const Observed& observed;
    int index;
    std::size_t first_condition;
    std::size_t first_keyword;

    void probe(llvm::Function& function, std::uint32_t first_row) const {
        const auto instructions = instructions_of(function);
        llvm::IRBuilder<> builder(instructions.front());
        llvm::AllocaInst* const row = builder.CreateAlloca(builder.getInt32Ty());
        builder.CreateStore(builder.getInt32(first_row), row);
        for (llvm::Instruction* instruction : instructions) {
            if (as_call_of(instruction, function_marker)) {
                runtime.call(instruction, "sbst_enter", {runtime.number(index)});
            } else if (auto* keyword = as_call_of(instruction, keyword_marker)) {
                runtime.call(keyword, "sbst_keyword",
                             {runtime.number(first_keyword + index_argument(*keyword))});
            } else if (auto* condition = as_call_of(instruction, condition_marker)) {
                probe_condition(*condition, row);
            } else if (auto* exit = exit_point(instruction)) {
                builder.SetInsertPoint(exit);
                runtime.call(
                    exit, "sbst_leave",
                    {runtime.number(index), builder.CreateLoad(builder.getInt32Ty(), row)});
            }
        }
    }

    void probe_condition(llvm::CallInst& marker, llvm::AllocaInst* row) const {
        const auto condition = observed.conditions.find(index_argument(marker));
        if (condition == observed.conditions.end()) return;  // in code that nothing leads to
        const Operands operands =
            operands_of(marker, runtime, marks.conditions[condition->first].compares_unsigned);
        const std::array arms = split_by_outcome(marker);
        llvm::IRBuilder<> builder(&marker);
        for (const bool taken : {false, true}) {
            builder.SetInsertPoint(arms[taken]);
            builder.CreateStore(runtime.call(arms[taken], operands.probe,
                                             {builder.CreateLoad(builder.getInt32Ty(), row),
                                              runtime.number(condition->second),
                                              runtime.number(condition->second - first_condition),
                                              builder.getInt1(taken), runtime.number(operands.kind),
                                              operands.a, operands.b}),
                                row);
        }
    }
};

}  // namespace

Operands operands_of(llvm::CallInst& marker, const Runtime& runtime, bool compares_unsigned) {
    auto* const comparison = llvm::dyn_cast<llvm::CmpInst>(origin_of(marker.getArgOperand(1)));
    // A flag gives no hint, and the distance between pointers differs from run to run.
    if (comparison == nullptr || comparison->getOperand(0)->getType()->isPointerTy()) {
        return {"sbst_compare_integers", SBST_OPAQUE, runtime.number(0), runtime.number(1)};
    }
    const bool ordering = !comparison->isEquality();
    Operands operands{"sbst_compare_integers", ordering ? SBST_ORDERING : 0,
                      comparison->getOperand(0), comparison->getOperand(1)};
    llvm::IRBuilder<> builder(&marker);
    if (comparison->isFPPredicate()) {
        return {"sbst_compare_reals", operands.kind | SBST_REAL,
                builder.CreateFPCast(operands.a, builder.getDoubleTy()),
                builder.CreateFPCast(operands.b, builder.getDoubleTy())};
    }
    const auto predicate = comparison->getPredicate();
    if (llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isLE(predicate) ||
        (!ordering && llvm::isa<llvm::Constant>(operands.a))) {
        std::swap(operands.a, operands.b);
    }
    auto* const texts = as_text_comparison(operands.a);
    if (texts && !ordering && match(operands.b, llvm::PatternMatch::m_Zero())) {
        return {operands.probe, SBST_TEXTS,
                runtime.call(texts->getNextNode(), "sbst_text_distance", {}), runtime.number(0)};
    }
    return integer_operands(builder, operands,
                            ordering ? comparison->isSigned() : !compares_unsigned);
}

std::array<llvm::Instruction*, 2> split_by_outcome(llvm::CallInst& marker) {
    std::array<llvm::Instruction*, 2> arms{};
    llvm::SplitBlockAndInsertIfThenElse(marker.getArgOperand(1), &marker, &arms[1], &arms[0]);
    llvm::IRBuilder<> builder(&marker);
    llvm::PHINode* const outcome = builder.CreatePHI(builder.getInt1Ty(), 2);
    for (const bool taken : {false, true})
        outcome->addIncoming(builder.getInt1(taken), arms[taken]->getParent());
    marker.replaceAllUsesWith(outcome);
    return arms;
}

void remove_markers(llvm::Module& module) {
    for (const char* name : {function_marker, keyword_marker, condition_marker, switch_marker}) {
        llvm::Function* const marker = module.getFunction(name);
        if (marker == nullptr) continue;
        while (!marker->use_empty()) {
            auto* const call = llvm::cast<llvm::CallInst>(marker->user_back());
            if (call->arg_size() == 2) call->replaceAllUsesWith(call->getArgOperand(1));
            call->eraseFromParent();
        }
        marker->eraseFromParent();
    }
}

void insert_probes(llvm::Module& module, const Runtime& runtime, const Marks& marks,
                   const Observed& observed, const Description& description,
                   const std::vector<std::uint32_t>& path_starts) {
    FunctionProber prober{runtime, marks, observed, 0, 0, description.first_keyword_bit()};
    for (llvm::Function* function : observed.functions) {
        prober.probe(*function, path_starts.empty() ? 0 : path_starts[prober.index]);
        prober.first_condition +=
            std::ranges::equal_range(description.conditions, prober.index, {}, &Condition::function)
                .size();
        prober.first_keyword += description.functions[prober.index++].keywords.size();
    }
    remove_markers(module);
}

}  // namespace sbstlab::instrument
