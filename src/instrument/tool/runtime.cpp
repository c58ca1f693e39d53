#include "instrument/tool/runtime.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "probe/batch.h"

// The linker's names for the embedded file
extern "C" const char _binary_runtime_bc_start[], _binary_runtime_bc_end[];

namespace sbstlab::instrument {

Runtime::Runtime(llvm::LLVMContext& context, const std::vector<std::string>& files)
    : files_(files) {
    const llvm::StringRef bitcode(_binary_runtime_bc_start,
                                  _binary_runtime_bc_end - _binary_runtime_bc_start);
    module_ = llvm::cantFail(llvm::parseBitcodeFile({bitcode, "runtime"}, context));
}

bool Runtime::defines(const std::string& name) const {
    const llvm::Function* function = module_->getFunction(name);
    return function != nullptr && !function->isDeclaration();
}

llvm::CallInst* Runtime::call(llvm::Instruction* before, const char* name,
                              llvm::ArrayRef<llvm::Value*> arguments) const {
    llvm::FunctionType* const type = module_->getFunction(name)->getFunctionType();
    llvm::IRBuilder<> builder(before);
    std::vector<llvm::Value*> fitted;
    for (llvm::Value* argument : arguments) {
        llvm::Type* const wanted = type->getParamType(fitted.size());
        fitted.push_back(wanted->isIntegerTy() ? builder.CreateZExtOrTrunc(argument, wanted)
                                               : argument);
    }
    return builder.CreateCall(before->getModule()->getOrInsertFunction(name, type), fitted);
}

llvm::Constant* Runtime::number(std::uint64_t value) const {
    return llvm::ConstantInt::get(llvm::Type::getInt64Ty(module_->getContext()), value);
}

llvm::Constant* Runtime::site(const llvm::Instruction& instruction) const {
    const llvm::Instruction* located = &instruction;
    while (located != nullptr &&
           (!located->getDebugLoc() || located->getDebugLoc().getLine() == 0)) {
        located = located->getNextNode();
    }
    if (located == nullptr) return number(0);
    const llvm::DILocation& place = *located->getDebugLoc();
    const auto file =
        llvm::find(files_, llvm::sys::path::remove_leading_dotslash(place.getFilename()));
    if (file == files_.end() || place.getLine() >> SBST_LINE_BITS != 0) return number(0);
    return number((file - files_.begin()) << SBST_LINE_BITS | place.getLine());
}

void Runtime::link_into(llvm::Module& subject) const {
    llvm::Linker::linkModules(subject, llvm::CloneModule(*module_));
}

void define(llvm::Module& module, const std::string& name, llvm::Constant* value,
            bool is_constant) {
    auto* const global =
        llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal(name, value->getType()));
    global->setInitializer(value);
    global->setConstant(is_constant);
    global->setAlignment(llvm::Align(64));
}

llvm::CallInst* as_call_of(llvm::Value* instruction, llvm::StringRef name) {
    auto* const call = llvm::dyn_cast<llvm::CallInst>(instruction);
    return call != nullptr && call->getCalledOperand()->getName() == name ? call : nullptr;
}

int index_argument(const llvm::CallInst& marker) {
    return static_cast<int>(llvm::cast<llvm::ConstantInt>(marker.getArgOperand(0))->getZExtValue());
}

std::vector<llvm::Instruction*> instructions_of(llvm::Function& function) {
    std::vector<llvm::Instruction*> all;
    for (llvm::Instruction& instruction : llvm::instructions(function)) all.push_back(&instruction);
    return all;
}

std::vector<llvm::Function*> defined_functions(llvm::Module& module) {
    std::vector<llvm::Function*> all;
    for (llvm::Function& function : module) {
        if (!function.isDeclaration()) all.push_back(&function);
    }
    return all;
}

}  // namespace sbstlab::instrument
