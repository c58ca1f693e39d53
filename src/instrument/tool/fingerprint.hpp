#pragma once

#include <llvm/IR/Module.h>

#include <string>
#include <vector>

namespace sbstlab::instrument {

/// Hashes what a function's unoptimised code does. An edited macro, enumerator, struct or initial
/// value changes the functions that use it; layout, comments and the names of locals change none.
class Fingerprints {
public:
    std::string of(const llvm::Function& function);

private:
    struct Part {
        std::string text;
        std::vector<const llvm::GlobalVariable*> globals;

        void add(const llvm::Type& type);
        void add(const llvm::Constant& constant);
        void add(const llvm::Instruction& instruction,
                 const llvm::DenseMap<const llvm::Value*, unsigned>& numbers);
    };

    const Part& initial_value(const llvm::GlobalVariable& global);

    llvm::DenseMap<const llvm::GlobalVariable*, Part> initial_values_;
};

}  // namespace sbstlab::instrument
