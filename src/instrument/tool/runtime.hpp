#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <memory>
#include <string>
#include <vector>

#include "instrument/description.hpp"

namespace sbstlab::instrument {

/// The code of src/probe, and the means to call it from a subject.
class Runtime {
public:
    /// `files` are those that sites refer to.
    Runtime(llvm::LLVMContext& context, const std::vector<std::string>& files);

    bool defines(const std::string& name) const;

    /// Inserts a call. Integer arguments are widened or narrowed to fit.
    llvm::CallInst* call(llvm::Instruction* before, const char* name,
                         llvm::ArrayRef<llvm::Value*> arguments) const;
    llvm::Constant* number(std::uint64_t value) const;
    llvm::Constant* site(const llvm::Instruction& instruction) const;

    /// The last step: afterwards the module holds the runtime's code.
    void link_into(llvm::Module& subject) const;

private:
    std::unique_ptr<llvm::Module> module_;
    const std::vector<std::string>& files_;
};

/// Defines one of the symbols that the runtime expects of a subject.
void define(llvm::Module& module, const std::string& name, llvm::Constant* value,
            bool is_constant = true);

/// `instruction` if it calls the named function directly, else null.
llvm::CallInst* as_call_of(llvm::Value* instruction, llvm::StringRef name);
int index_argument(const llvm::CallInst& marker);

/// A copy of the list, which stays valid while instructions are added.
std::vector<llvm::Instruction*> instructions_of(llvm::Function& function);
std::vector<llvm::Function*> defined_functions(llvm::Module& module);

}  // namespace sbstlab::instrument
