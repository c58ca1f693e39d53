#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <string>
#include <vector>

namespace sbstlab::instrument {

/// The code of an executable or of one of its shared libraries.
struct Binary {
    /// The library as the project built it. Empty for the executable.
    std::string path;
    std::unique_ptr<llvm::Module> code;
};

/// One module in which names are bound as the dynamic loader would bind them. The executable comes
/// first, then the libraries in the order of loading. Null if they do not link.
std::unique_ptr<llvm::Module> link_binaries(std::vector<Binary> binaries);

}  // namespace sbstlab::instrument
