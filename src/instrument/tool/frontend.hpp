#pragma once

#include <llvm/IR/Module.h>

#include <memory>

#include "instrument/tool/marks.hpp"

namespace sbstlab::instrument {

/// Compiles and links the sources, with markers and without optimising, and fills in the
/// description's signature and files. Returns null after printing the compiler's errors.
std::unique_ptr<llvm::Module> compile_marked(const InstrumentRequest& request,
                                             llvm::LLVMContext& context, Marks& marks,
                                             Description& description);

/// What a whole program's description calls a file that the compiler read from `folder`.
std::string name_in_tree(const std::string& root, const std::string& folder,
                         const std::string& file);

}  // namespace sbstlab::instrument
