#include "instrument/tool/isolation.hpp"

#include <dlfcn.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>

#include <map>

#include "probe/batch.h"

namespace sbstlab::instrument {
namespace {

constexpr std::uint64_t largest_argument = 1 << 14;

bool is_standard_stream(const llvm::Value* stream) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(stream);
    if (load == nullptr) return false;
    const llvm::StringRef name = load->getPointerOperand()->getName();
    return name == "stdout" || name == "stderr";
}

bool is_plain_format(const llvm::CallInst& call, unsigned argument, const char* forbidden) {
    llvm::StringRef text;
    return argument < call.arg_size() &&
           llvm::getConstantStringInfo(call.getArgOperand(argument), text) &&
           !llvm::Regex(forbidden).match(text);
}

/// The positions of a printing function's arguments.
struct Printer {
    static constexpr unsigned none = ~0U;
    unsigned stream = none;
    unsigned text = none;
};

const Printer* printer_of(const llvm::CallInst& call) {
    constexpr unsigned none = Printer::none;
    static const std::map<llvm::StringRef, Printer> printers{
        {"printf", {none, 0}}, {"vprintf", {none, 0}}, {"puts", {none, 0}},  {"perror", {none, 0}},
        {"putchar", {}},       {"fprintf", {0, 1}},    {"vfprintf", {0, 1}}, {"fputs", {1, 0}},
        {"fflush", {0}},       {"fputc", {1}},         {"putc", {1}},        {"fwrite", {3}}};
    const auto found = printers.find(call.getCalledOperand()->getName());
    if (found == printers.end()) return nullptr;
    const unsigned stream = found->second.stream;
    const bool prints = stream == none || (stream < call.arg_size() &&
                                           is_standard_stream(call.getArgOperand(stream)));
    return prints ? &found->second : nullptr;
}

/// The strings that the call would have read are still checked.
void drop_print(llvm::CallInst& call, const Printer& printer, const Runtime& runtime) {
    const llvm::StringRef name = call.getCalledOperand()->getName();
    const bool pointers_are_strings =
        !name.starts_with("v") &&
        is_plain_format(call, printer.text, R"(%[^a-zA-Z%]*(\.[0-9*]*s|l*[pn]|ls))");
    for (unsigned i = printer.text;
         i < call.arg_size() && (i == printer.text || pointers_are_strings); ++i) {
        llvm::Value* const argument = call.getArgOperand(i);
        llvm::StringRef literal;
        if (i != printer.stream && argument->getType()->isPointerTy() &&
            !llvm::getConstantStringInfo(argument, literal)) {
            runtime.call(&call, "sbst_check_printed", {argument, runtime.site(call)});
        }
    }
    llvm::Value* const stream =
        printer.stream == Printer::none ? nullptr : call.getArgOperand(printer.stream);
    call.eraseFromParent();
    if (stream != nullptr && stream->use_empty())
        llvm::cast<llvm::Instruction>(stream)->eraseFromParent();
}

void drop_printing(llvm::Function& function, const Runtime& runtime) {
    std::vector<std::pair<llvm::CallInst*, const Printer*>> prints;
    for (llvm::Instruction* instruction : instructions_of(function)) {
        auto* const call = llvm::dyn_cast<llvm::CallInst>(instruction);
        if (const Printer* printer = call ? printer_of(*call) : nullptr)
            prints.emplace_back(call, printer);
    }
    for (const auto& [call, printer] : prints) {
        runtime.call(call, "sbst_note", {runtime.number(SBST_PRINTED)});
        if (call->use_empty()) drop_print(*call, *printer, runtime);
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

/// With a format that is not a literal, or has a width from an argument or numbered arguments, what
/// would be read and written cannot be bounded beforehand.
bool has_only_plain_formats(const llvm::Function& function) {
    if (!function.getName().ends_with("printf")) return true;
    const unsigned format = function.getName() == "snprintf" ? 2 : 1;
    return llvm::all_of(function.users(), [&](const llvm::User* user) {
        const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
        return call != nullptr && call->getCalledOperand() == &function &&
               is_plain_format(*call, format, "%[^a-zA-Z%]*[*$]");
    });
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

std::vector<llvm::Function*> constructors_of(llvm::Module& module) {
    std::multimap<std::uint64_t, llvm::Function*> by_priority;
    if (const auto* list = module.getNamedGlobal("llvm.global_ctors")) {
        for (const llvm::Value* item : list->getInitializer()->operand_values()) {
            const auto& entry = *llvm::cast<llvm::ConstantStruct>(item);
            by_priority.emplace(entry.getOperand(0)->getUniqueInteger().getZExtValue(),
                                llvm::cast<llvm::Function>(entry.getOperand(1)));
        }
    }
    std::vector<llvm::Function*> functions;
    llvm::copy(llvm::make_second_range(by_priority), std::back_inserter(functions));
    return functions;
}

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
        // Only a direct call with the right prototype is sure to pass the struct.
        if (function->hasAddressTaken() &&
            llvm::any_of(function->args(), std::mem_fn(&llvm::Argument::hasByValAttr))) {
            foreign.push_back(
                use_at("an unchecked call that passes a struct", function->user_back()));
        }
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
            if (!has_only_plain_formats(*function))
                foreign.push_back(use_at(name, symbol.user_back()));
            symbol.setName("sbst_libc_" + name);
        } else if (function == nullptr || !is_arithmetic(*function)) {
            foreign.push_back(use_at(name, symbol.user_back()));
        }
    }
    return foreign;
}

}  // namespace sbstlab::instrument
