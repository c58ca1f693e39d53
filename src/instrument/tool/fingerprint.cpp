#include "instrument/tool/fingerprint.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/xxhash.h>

namespace sbstlab::instrument {
namespace {

std::string hashed(const std::string& text) { return llvm::utohexstr(llvm::xxh3_64bits(text)); }

/// Its arguments are numbers and places that shift with edits elsewhere.
bool is_bookkeeping(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr) return false;
    const llvm::StringRef name = call->getCalledOperand()->getName();
    return name.starts_with("sbst_mark_") || name == "__assert_fail";
}

}  // namespace

void Fingerprints::Part::add(const llvm::Type& type) {
    text += " t" + std::to_string(type.getTypeID());
    if (type.isIntegerTy()) text += "i" + std::to_string(type.getIntegerBitWidth());
    if (type.isArrayTy()) text += "x" + std::to_string(type.getArrayNumElements());
    for (const llvm::Type* inner : type.subtypes()) add(*inner);
    text += ';';
}

void Fingerprints::Part::add(const llvm::Constant& constant) {
    if (const auto* symbol = llvm::dyn_cast<llvm::GlobalValue>(&constant)) {
        // The linker numbers static names that clash.
        text += " @" + symbol->getName().split('.').first.str();
        if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(symbol))
            globals.push_back(global);
        return;
    }
    add(*constant.getType());
    if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&constant))
        text += llvm::toString(integer->getValue(), 16, false);
    if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&constant))
        text += llvm::toString(real->getValue().bitcastToAPInt(), 16, false);
    if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(&constant))
        text += data->getRawDataValues();
    if (const auto* address = llvm::dyn_cast<llvm::GEPOperator>(&constant))
        add(*address->getSourceElementType());
    for (const llvm::Value* operand : constant.operand_values()) {
        if (const auto* inner = llvm::dyn_cast<llvm::Constant>(operand)) add(*inner);
    }
}

void Fingerprints::Part::add(const llvm::Instruction& instruction,
                             const llvm::DenseMap<const llvm::Value*, unsigned>& numbers) {
    text += std::string("\n") + instruction.getOpcodeName();
    add(*instruction.getType());
    if (const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction))
        text += llvm::CmpInst::getPredicateName(comparison->getPredicate());
    if (const auto* address = llvm::dyn_cast<llvm::GEPOperator>(&instruction))
        add(*address->getSourceElementType());
    if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
        add(*local->getAllocatedType());
    for (const llvm::Value* operand : instruction.operand_values()) {
        if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(operand)) {
            text += assembly->getAsmString();
        } else if (const auto* constant = llvm::dyn_cast<llvm::Constant>(operand)) {
            if (!is_bookkeeping(instruction)) add(*constant);
        } else {
            text += " %" + std::to_string(numbers.lookup(operand));
        }
    }
}

const Fingerprints::Part& Fingerprints::initial_value(const llvm::GlobalVariable& global) {
    const auto [known, fresh] = initial_values_.try_emplace(&global);
    if (fresh && global.hasInitializer()) {
        known->second.add(*global.getInitializer());
        known->second.text = hashed(known->second.text);
    }
    return known->second;
}

std::string Fingerprints::of(const llvm::Function& function) {
    llvm::DenseMap<const llvm::Value*, unsigned> numbers;
    const auto number = [&](const llvm::Value& value) { numbers.insert({&value, numbers.size()}); };
    llvm::for_each(function.args(), number);
    llvm::for_each(function, number);
    llvm::for_each(llvm::instructions(function), number);
    Part code;
    code.add(*function.getFunctionType());
    for (const llvm::Instruction& instruction : llvm::instructions(function))
        code.add(instruction, numbers);

    llvm::SetVector<const llvm::GlobalVariable*> reached(code.globals.begin(), code.globals.end());
    for (std::size_t next = 0; next < reached.size(); ++next) {
        const Part& value = initial_value(*reached[next]);
        code.text += value.text;
        reached.insert(value.globals.begin(), value.globals.end());
    }
    return hashed(code.text);
}

}  // namespace sbstlab::instrument
