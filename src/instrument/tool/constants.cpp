#include "instrument/tool/constants.hpp"

#include <llvm/IR/IntrinsicInst.h>

#include <set>

#include "instrument/tool/runtime.hpp"

namespace sbstlab::instrument {
namespace {

/// Longer tables and strings are checksums, automata and messages, which would drown the rest.
constexpr unsigned longest_constant_table = 64;
constexpr std::size_t longest_constant_text = 32;

class ConstantFinder {
public:
    void read(const llvm::Instruction& instruction) {
        const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        const bool is_own_call = call != nullptr && !llvm::isa<llvm::IntrinsicInst>(call) &&
                                 !call->getCalledOperand()->getName().starts_with("sbst_");
        const bool takes_numbers = is_own_call || llvm::isa<llvm::CmpInst>(instruction);
        for (const llvm::Value* part : instruction.operand_values()) {
            if (takes_numbers || part->getType()->isPointerTy()) add(part);
        }
    }

    Constants found() const {
        return {{integers_.begin(), integers_.end()},
                {reals_.begin(), reals_.end()},
                {texts_.begin(), texts_.end()}};
    }

private:
    void add(const llvm::Value* value) {
        const auto* const constant = llvm::dyn_cast<llvm::Constant>(value);
        if (constant == nullptr || llvm::isa<llvm::Function>(constant) ||
            !seen_.insert(constant).second) {
            return;
        }
        if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(constant)) {
            if (const auto number = integer->getValue().trySExtValue()) integers_.insert(*number);
        } else if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(constant)) {
            add_real(real->getValueAPF());
        } else if (const auto* table = llvm::dyn_cast<llvm::ConstantDataSequential>(constant)) {
            add_table(*table);
        } else {
            for (const llvm::Value* part : constant->operand_values()) add(part);
        }
    }

    void add_real(llvm::APFloat real) {
        bool is_rounded = false;
        real.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &is_rounded);
        if (real.isFinite()) reals_.insert(real.convertToDouble());
    }

    void add_table(const llvm::ConstantDataSequential& table) {
        if (table.isString()) {
            const llvm::StringRef text = table.getAsString().rtrim('\0');
            if (!text.empty() && text.size() <= longest_constant_text)
                texts_.emplace(text.bytes_begin(), text.bytes_end());
        } else if (table.getNumElements() <= longest_constant_table) {
            for (unsigned i = 0; i < table.getNumElements(); ++i)
                add(table.getElementAsConstant(i));
        }
    }

    std::set<const llvm::Constant*> seen_;
    std::set<std::int64_t> integers_;
    std::set<double> reals_;
    std::set<std::vector<std::uint8_t>> texts_;
};

}  // namespace

Constants find_constants(const Observed& observed) {
    ConstantFinder finder;
    for (llvm::Function* function : observed.functions) {
        for (const llvm::Instruction* instruction : instructions_of(*function))
            finder.read(*instruction);
    }
    return finder.found();
}

}  // namespace sbstlab::instrument
