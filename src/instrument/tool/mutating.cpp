#include "instrument/tool/mutating.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <filesystem>
#include <map>

#include "instrument/tool/runtime.hpp"
#include "instrument/tool/shared_probes.hpp"

namespace sbstlab::instrument {
namespace {

using llvm::CmpInst;
using llvm::Instruction;

/// Builds from an instruction's two operands what it gives in the mutant.
using Alternative = std::function<llvm::Value*(llvm::IRBuilder<>&, llvm::Value*, llvm::Value*)>;

struct Candidate {
    Mutant mutant;
    Instruction* site;
    /// None if the instruction is left out.
    Alternative alternative;
};

/// The compiler makes comparisons and arithmetic of its own, and macros hold more. An instruction
/// is mutated only if its operator stands in the source at its place.
class TypedOperators {
public:
    void open(const std::string& path) {
        if (std::exchange(path_, path) == path) return;
        auto file = llvm::MemoryBuffer::getFile(path);
        text_ = file ? (*file)->getBuffer() : "";
        lines_.clear();
        llvm::StringRef(text_).split(lines_, '\n');
    }

    std::string at(const llvm::DILocation& place) const {
        static const llvm::Regex token(R"(^(\+\+|--|<<=?|>>=?|&&|\|\||->|[-+*/%&|^<>=!]=?))");
        llvm::SmallVector<llvm::StringRef> found;
        const bool exists =
            place.getLine() - 1 < lines_.size() &&
            token.match(lines_[place.getLine() - 1].substr(place.getColumn() - 1, 3), &found);
        return exists ? found[0].str() : "";
    }

private:
    std::string path_;
    std::string text_;
    llvm::SmallVector<llvm::StringRef, 0> lines_;
};

class CandidateFinder {
public:
    CandidateFinder(const Observed& observed, const Description& description)
        : observed_(observed), description_(description) {}

    void search(int function, const std::filesystem::path& root) {
        function_ = function;
        operators_.open(root / description_.functions[function].file);
        for (Instruction* instruction : instructions_of(*observed_.functions[function])) {
            if (instruction->getDebugLoc()) examine(*instruction);
        }
    }

    std::vector<Candidate> found;

private:
    void examine(Instruction& instruction) {
        site_ = &instruction;
        if (auto* call = llvm::dyn_cast<llvm::CallInst>(site_)) {
            examine_call(*call);
        } else if (auto* comparison = llvm::dyn_cast<CmpInst>(site_)) {
            examine_comparison(*comparison, operators_.at(*site_->getDebugLoc()));
        } else if (auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(site_)) {
            examine_arithmetic(*operation, operators_.at(*site_->getDebugLoc()));
        } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(site_)) {
            if (store->isSimple() && store->getValueOperand()->getType()->isSingleValueType() &&
                operators_.at(*site_->getDebugLoc()) == "=")
                add("=", "");
        }
    }

    void examine_call(llvm::CallInst& call) {
        if (as_call_of(&call, condition_marker) != nullptr) {
            const auto index = observed_.conditions.find(index_argument(call));
            if (index == observed_.conditions.end()) return;
            const Condition& condition = description_.conditions[index->second];
            if (condition.text.starts_with("case ")) return;
            for (const bool value : {false, true}) {
                add(condition.text, value ? "1" : "0",
                    [=](auto& builder, auto*, auto*) { return builder.getInt1(value); });
                found.back().mutant.line = condition.line;
                found.back().mutant.column = condition.column;
            }
            return;
        }
        const llvm::Function* const callee = call.getCalledFunction();
        if (callee != nullptr && call.getType()->isVoidTy() && !callee->isIntrinsic() &&
            !call.doesNotReturn() && !call.hasStructRetAttr() &&
            !callee->getName().starts_with("sbst_")) {
            add(callee->getName().split('.').first.str() + "(...)", "");
        }
    }

    void examine_comparison(CmpInst& comparison, const std::string& typed) {
        static const std::map<std::string, std::pair<std::string, std::string>> edits{
            {"<", {"<=", ">"}}, {"<=", {"<", ">="}}, {">", {">=", "<"}}, {">=", {">", "<="}}};
        const auto compare = [&](const std::string& after, CmpInst::Predicate predicate) {
            add(typed, after, [=](auto& builder, auto* left, auto* right) {
                return builder.CreateCmp(predicate, left, right);
            });
        };
        const CmpInst::Predicate predicate = comparison.getPredicate();
        if (edits.contains(typed) && !comparison.isEquality()) {
            compare(edits.at(typed).first, CmpInst::getFlippedStrictnessPredicate(predicate));
            compare(edits.at(typed).second, CmpInst::getSwappedPredicate(predicate));
        } else if ((typed == "==" || typed == "!=") && !is_test_of_result(comparison)) {
            compare(typed == "==" ? "!=" : "==", CmpInst::getInversePredicate(predicate));
            if (!comparison.getOperand(0)->getType()->isIntegerTy()) return;
            add(typed, typed + " 1 +", [=](auto& builder, auto* left, auto* right) {
                return builder.CreateCmp(predicate, left, builder.CreateAdd(right, one(right)));
            });
        }
    }

    /// The compiler's `!= 0` on a comparison's result has the same place.
    static bool is_test_of_result(const CmpInst& comparison) {
        const auto* widened = llvm::dyn_cast<llvm::ZExtInst>(comparison.getOperand(0));
        return widened != nullptr && widened->getSrcTy()->isIntegerTy(1) &&
               widened->getDebugLoc() == comparison.getDebugLoc();
    }

    void examine_arithmetic(llvm::BinaryOperator& operation, const std::string& typed) {
        struct Edit {
            char before;
            char after;
            Instruction::BinaryOps opcode;
        };
        // No edit adds a division that can trap where the original does not.
        using enum Instruction::BinaryOps;
        static const std::map<Instruction::BinaryOps, Edit> edits{
            {Add, {'+', '-', Sub}},   {Sub, {'-', '+', Add}},   {Mul, {'*', '+', Add}},
            {FAdd, {'+', '-', FSub}}, {FSub, {'-', '+', FAdd}}, {FMul, {'*', '/', FDiv}},
            {SDiv, {'/', '*', Mul}},  {UDiv, {'/', '*', Mul}},  {FDiv, {'/', '*', FMul}},
            {SRem, {'%', '/', SDiv}}, {URem, {'%', '/', UDiv}}, {And, {'&', '|', Or}},
            {Or, {'|', '&', And}},    {Xor, {'^', '|', Or}},    {LShr, {'>', '<', Shl}},
            {AShr, {'>', '<', Shl}}};
        const auto edit = edits.find(operation.getOpcode());
        // `--` adds -1.
        const bool decrements = typed == "--" && operation.getOpcode() == Add;
        if (edit == edits.end() || !(typed.starts_with(edit->second.before) || decrements)) return;
        if (!is_typed_operation(operation, typed)) return;
        std::string after = decrements ? "++" : typed;
        std::ranges::replace(after, decrements ? '\0' : edit->second.before, edit->second.after);
        const auto opcode = edit->second.opcode;
        add(typed, after, [=](auto& builder, auto* left, auto* right) {
            return builder.CreateBinOp(opcode, left, right);
        });
        if ((typed == "+" || typed == "-") && operation.getType()->isIntegerTy()) {
            add(typed, typed + " 1 " + typed,
                [same = edit->first](auto& builder, auto* left, auto* right) {
                    return builder.CreateBinOp(same, left, builder.CreateAdd(right, one(right)));
                });
        }
    }

    /// A sign, the arithmetic of pointers and the masks of a bit field share an operator's place.
    static bool is_typed_operation(const llvm::BinaryOperator& operation,
                                   const std::string& typed) {
        const auto* constant = llvm::dyn_cast<llvm::Constant>(operation.getOperand(0));
        if (typed == "->" || typed == "&&" || typed == "||" ||
            (typed == "-" && constant != nullptr && constant->isNullValue()) ||
            llvm::isa<llvm::PtrToIntOperator>(operation.getOperand(0))) {
            return false;
        }
        const auto* load = llvm::dyn_cast<llvm::LoadInst>(operation.getOperand(0));
        return !operation.isBitwiseLogicOp() || typed.size() == 1 ||
               (load != nullptr && operation.hasOneUse() &&
                llvm::isa<llvm::StoreInst>(operation.user_back()));
    }

    static llvm::Constant* one(const llvm::Value* like) {
        return llvm::ConstantInt::get(like->getType(), 1);
    }

    void add(std::string before, std::string after, Alternative alternative = {}) {
        const llvm::DebugLoc& place = site_->getDebugLoc();
        found.push_back(
            {{function_, static_cast<int>(place.getLine()), static_cast<int>(place.getCol()),
              std::move(before), std::move(after), static_cast<std::uint32_t>(found.size() + 1)},
             site_,
             std::move(alternative)});
    }

    const Observed& observed_;
    const Description& description_;
    TypedOperators operators_;
    int function_ = 0;
    Instruction* site_ = nullptr;
};

void keep_sample(std::vector<Candidate>& candidates, const MutantSample& request) {
    std::erase_if(candidates, [&](const Candidate& candidate) {
        return !request.functions.empty() &&
               !std::ranges::binary_search(request.functions, candidate.mutant.function);
    });
    if (candidates.size() <= request.count) return;
    std::ranges::sort(candidates, {}, [&](const Candidate& candidate) {
        const std::array<std::uint64_t, 2> key{request.seed, candidate.mutant.id};
        return llvm::xxh3_64bits({reinterpret_cast<const std::uint8_t*>(key.data()), sizeof key});
    });
    candidates.resize(request.count);
    std::ranges::sort(candidates, {}, [](const Candidate& one) { return one.mutant.id; });
}

class Schemata {
public:
    explicit Schemata(llvm::Module& module)
        : builder_(module.getContext()),
          active_(module.getOrInsertGlobal(chosen_mutant, builder_.getInt32Ty())),
          infected_(module.getOrInsertGlobal(reached_mutants, builder_.getInt8Ty())) {}

    void insert(const Candidate& candidate, unsigned index) {
        Instruction* const site = candidate.site;
        if (candidate.alternative) {
            // Not the uses by other mutants of this instruction, which want the original value.
            auto [uses, fresh] = original_uses_.try_emplace(site);
            if (fresh) llvm::append_range(uses->second, llvm::make_pointer_range(site->uses()));
            if (uses->second.empty()) return;
            auto* const so_far = llvm::cast<Instruction>(uses->second.front()->get());
            llvm::Value* const chosen =
                unless_off(index, &**so_far->getInsertionPointAfterDef(), so_far, [&] {
                    llvm::Value* const mutated =
                        candidate.alternative(builder_, site->getOperand(0), site->getOperand(1));
                    return builder_.CreateSelect(is_active(index, differs(site, mutated)), mutated,
                                                 so_far);
                });
            for (llvm::Use* use : uses->second) use->set(chosen);
        } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(site)) {
            llvm::Value* const value = store->getValueOperand();
            store->setOperand(
                0, unless_off(index, store, value, [&] {
                    llvm::Value* const old = builder_.CreateAlignedLoad(
                        value->getType(), store->getPointerOperand(), store->getAlign());
                    return builder_.CreateSelect(is_active(index, differs(value, old)), old, value);
                }));
        } else {
            llvm::Value* const calls = unless_off(index, site, builder_.getTrue(), [&] {
                return builder_.CreateNot(is_active(index, builder_.getTrue()));
            });
            site->moveBefore(llvm::SplitBlockAndInsertIfThen(calls, site, false));
        }
    }

private:
    /// While one mutant runs, each other costs a single predictable test. That counts, as most of
    /// the time goes to mutants that never end.
    llvm::Value* unless_off(unsigned index, Instruction* before, llvm::Value* usual,
                            llvm::function_ref<llvm::Value*()> compute) {
        builder_.SetInsertPoint(before);
        llvm::BasicBlock* const from = before->getParent();
        llvm::Value* const state = builder_.CreateLoad(builder_.getInt8Ty(), flag_of(index), true);
        Instruction* const end =
            rarely(builder_.CreateICmpULT(state, builder_.getInt8(SBST_SETTLED)), before);
        builder_.SetInsertPoint(end);
        llvm::Value* const computed = compute();
        builder_.SetInsertPoint(before);
        llvm::PHINode* const value = builder_.CreatePHI(usual->getType(), 2);
        value->addIncoming(usual, from);
        value->addIncoming(computed, end->getParent());
        return value;
    }

    llvm::Value* flag_of(unsigned index) {
        return builder_.CreateConstGEP1_32(builder_.getInt8Ty(), infected_, index);
    }

    llvm::Value* differs(llvm::Value* first, llvm::Value* second) {
        if (first->getType()->isPointerTy()) return builder_.CreateICmpNE(first, second);
        llvm::Type* const bits = builder_.getIntNTy(first->getType()->getPrimitiveSizeInBits());
        return builder_.CreateICmpNE(builder_.CreateBitCast(first, bits),
                                     builder_.CreateBitCast(second, bits));
    }

    llvm::Value* is_active(unsigned index, llvm::Value* infects) {
        llvm::Type* const byte = builder_.getInt8Ty();
        llvm::Value* const flag = flag_of(index);
        builder_.CreateStore(builder_.CreateOr(builder_.CreateLoad(byte, flag, true),
                                               builder_.CreateZExt(infects, byte)),
                             flag, true);
        return builder_.CreateICmpEQ(builder_.CreateLoad(builder_.getInt32Ty(), active_),
                                     builder_.getInt32(index + 1));
    }

    llvm::IRBuilder<> builder_;
    llvm::Constant* active_;
    llvm::Constant* infected_;
    std::map<Instruction*, std::vector<llvm::Use*>> original_uses_;
};

}  // namespace

void insert_mutants(llvm::Module& module, const Observed& observed,
                    const InstrumentRequest& request, Description& description) {
    CandidateFinder finder(observed, description);
    for (int function = 0; function < std::ssize(observed.functions); ++function)
        finder.search(function, request.root);
    keep_sample(finder.found, request.mutants);
    Schemata schemata(module);
    for (const Candidate& candidate : finder.found) {
        schemata.insert(candidate, description.mutants.size());
        description.mutants.push_back(candidate.mutant);
    }
}

}  // namespace sbstlab::instrument
