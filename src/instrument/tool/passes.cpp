#include "instrument/tool/passes.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>

namespace sbstlab::instrument {

void run_passes(llvm::Module& module, llvm::StringRef pipeline) {
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager components;
    llvm::ModuleAnalysisManager modules;
    llvm::PassBuilder builder;
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
    llvm::ModulePassManager passes;
    or_exit(builder.parsePassPipeline(passes, pipeline));
    passes.run(module, modules);
}

void write_output(const std::string& path, llvm::StringRef bytes) {
    or_exit(llvm::writeToOutput(path, [&](llvm::raw_ostream& file) {
        file << bytes;
        return llvm::Error::success();
    }));
}

void write_bitcode(const llvm::Module& module, const std::string& path) {
    if (llvm::verifyModule(module, &llvm::errs())) or_exit(llvm::createStringError("invalid code"));
    std::string bytes;
    llvm::raw_string_ostream stream(bytes);
    llvm::WriteBitcodeToFile(module, stream);
    write_output(path, bytes);
}

}  // namespace sbstlab::instrument
