#include "instrument/tool/isolation.hpp"

#include <dlfcn.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>

#include "probe/batch.h"

namespace sbstlab::instrument {
namespace {

constexpr std::uint64_t largest_argument = 1 << 14;

std::vector<llvm::Function*> constructors_of(llvm::Module& module) {
    std::multimap<std::uint64_t, llvm::Function*> by_priority;
    if (const auto* list = module.getNamedGlobal("llvm.global_ctors")) {
        for (const llvm::Value* item : list->getInitializer()->operand_values()) {
            const auto& entry = *llvm::cast<llvm::ConstantStruct>(item);
            by_priority.emplace(entry.getOperand(0)->getUniqueInteger().getZExtValue(),
                                llvm::cast<llvm::Function>(entry.getOperand(1)));
        }
    }
    const auto functions = llvm::make_second_range(by_priority);
    return {functions.begin(), functions.end()};
}

bool is_standard_stream(const llvm::Value* stream) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(stream);
    if (load == nullptr) return false;
    const llvm::StringRef name = load->getPointerOperand()->getName();
    return name == "stdout" || name == "stderr";
}

bool only_prints(const llvm::CallInst& call) {
    constexpr unsigned no_stream = ~0U;
    static const std::map<llvm::StringRef, unsigned> stream_argument{
        {"printf", no_stream}, {"puts", no_stream}, {"putchar", no_stream}, {"perror", no_stream},
        {"fprintf", 0},        {"fflush", 0},       {"fputs", 1},           {"fputc", 1},
        {"putc", 1},           {"fwrite", 3}};
    const auto found = stream_argument.find(call.getCalledOperand()->getName());
    if (found == stream_argument.end() || !call.use_empty()) return false;
    return found->second == no_stream || (found->second < call.arg_size() &&
                                          is_standard_stream(call.getArgOperand(found->second)));
}

void drop_printing(llvm::Function& function, const Runtime& runtime) {
    std::vector<llvm::CallInst*> prints;
    for (llvm::Instruction* instruction : instructions_of(function)) {
        auto* const call = llvm::dyn_cast<llvm::CallInst>(instruction);
        if (call != nullptr && only_prints(*call)) prints.push_back(call);
    }
    for (llvm::CallInst* call : prints) {
        runtime.call(call, "sbst_note", {runtime.number(SBST_PRINTED)});
        const llvm::SmallVector<llvm::Value*> arguments(call->args());
        call->eraseFromParent();
        for (llvm::Value* argument : arguments) {
            if (is_standard_stream(argument) && argument->use_empty()) {
                llvm::cast<llvm::Instruction>(argument)->eraseFromParent();
                break;
            }
        }
    }
}

/// A function of numbers alone, which can neither touch memory nor trap.
bool is_arithmetic(const llvm::Function& function) {
    static void* const libm = dlopen("libm.so.6", RTLD_LAZY);
    const auto parameters = function.getFunctionType()->params();
    return llvm::is_contained({"abs", "labs", "llabs"}, function.getName()) ||
           (llvm::any_of(parameters, std::mem_fn(&llvm::Type::isFloatingPointTy)) &&
            llvm::none_of(parameters, std::mem_fn(&llvm::Type::isPointerTy)) &&
            dlsym(libm, function.getName().str().c_str()) != nullptr);
}

bool is_checked(const llvm::IntrinsicInst& intrinsic) {
    using namespace llvm::Intrinsic;
    return !intrinsic.mayReadOrWriteMemory() || llvm::isa<llvm::MemIntrinsic>(intrinsic) ||
           llvm::is_contained({stacksave, stackrestore, prefetch, assume, trap, debugtrap},
                              intrinsic.getIntrinsicID());
}

/// Empty if the instruction can be checked.
std::string unchecked_feature(const llvm::Instruction& instruction) {
    if (llvm::isa<llvm::IndirectBrInst>(instruction)) return "a computed goto";
    if (llvm::isa<llvm::VAStartInst>(instruction)) return "va_start";
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr) return "";
    if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand())) {
        return assembly->getAsmString().empty() ? "" : "inline assembly";
    }
    if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(call)) {
        return is_checked(*intrinsic) ? "" : call->getCalledOperand()->getName().str();
    }
    for (unsigned i = 0; i < call->arg_size(); ++i) {
        llvm::Type* const copied = call->getParamByValType(i);
        if (copied && call->getDataLayout().getTypeAllocSize(copied) > largest_argument) {
            return "a large struct as an argument";
        }
    }
    return "";
}

ForeignUse use_at(std::string name, const llvm::Value* user) {
    ForeignUse use{std::move(name)};
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
    if (instruction != nullptr && instruction->getDebugLoc()) {
        use.file = instruction->getDebugLoc()->getFilename();
        use.line = static_cast<int>(instruction->getDebugLoc().getLine());
    }
    return use;
}

}  // namespace

void enclose(llvm::Module& module, llvm::Function* setup) {
    std::vector<llvm::Function*> steps = constructors_of(module);
    if (setup != nullptr) steps.push_back(setup);
    steps.push_back(module.getFunction("sbst_driver"));
    for (const char* name :
         {"llvm.global_ctors", "llvm.global_dtors", "llvm.used", "llvm.compiler.used"}) {
        if (auto* list = module.getNamedGlobal(name)) list->eraseFromParent();
    }
    for (llvm::GlobalValue& symbol : module.global_values()) {
        if (symbol.isDeclaration()) continue;
        // A subject may have a strlen of its own, which the runtime must not call.
        symbol.setName("subject." + symbol.getName());
        symbol.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
    llvm::IRBuilder<> builder(module.getContext());
    auto* const entry =
        llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), false),
                               llvm::GlobalValue::ExternalLinkage, "sbst_call_subject", module);
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", entry));
    for (llvm::Function* step : steps) {
        std::vector<llvm::Value*> zeros;
        for (const auto& parameter : step->args())
            zeros.push_back(llvm::Constant::getNullValue(parameter.getType()));
        builder.CreateCall(step, zeros);
    }
    builder.CreateRetVoid();
}

std::vector<ForeignUse> redirect_library_calls(llvm::Module& module, const Runtime& runtime) {
    std::vector<ForeignUse> foreign;
    for (llvm::Function* function : defined_functions(module)) {
        drop_printing(*function, runtime);
        for (const llvm::Instruction* instruction : instructions_of(*function)) {
            std::string feature = unchecked_feature(*instruction);
            if (!feature.empty()) foreign.push_back(use_at(std::move(feature), instruction));
        }
    }
    for (llvm::GlobalValue& symbol : module.global_values()) {
        const std::string name = symbol.getName().str();
        if (!symbol.isDeclaration() || symbol.use_empty() || name.starts_with("llvm.") ||
            name.starts_with("sbst_")) {
            continue;
        }
        const auto* function = llvm::dyn_cast<llvm::Function>(&symbol);
        if (function != nullptr && runtime.defines("sbst_libc_" + name)) {
            symbol.setName("sbst_libc_" + name);
        } else if (function == nullptr || !is_arithmetic(*function)) {
            foreign.push_back(use_at(name, symbol.user_back()));
        }
    }
    return foreign;
}

}  // namespace sbstlab::instrument
