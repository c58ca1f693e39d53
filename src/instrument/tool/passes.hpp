#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

#include <string>

namespace sbstlab::instrument {

inline const llvm::ExitOnError or_exit("sbstlab-instrument: ");

/// `pipeline` is written as for LLVM's opt.
void run_passes(llvm::Module& module, llvm::StringRef pipeline);

void write_output(const std::string& path, llvm::StringRef bytes);
/// Verifies the code first.
void write_bitcode(const llvm::Module& module, const std::string& path);

}  // namespace sbstlab::instrument
