#include "instrument/tool/whole_program.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IntrinsicInst.h>

#include "instrument/tool/constants.hpp"
#include "instrument/tool/fingerprint.hpp"
#include "instrument/tool/guards.hpp"
#include "instrument/tool/isolation.hpp"
#include "instrument/tool/lines.hpp"
#include "instrument/tool/mutating.hpp"
#include "instrument/tool/passes.hpp"
#include "instrument/tool/probing.hpp"
#include "instrument/tool/shared_probes.hpp"

// The linker's names for the embedded file
extern "C" const char _binary_server_bin_start[], _binary_server_bin_end[];

namespace sbstlab::instrument {
namespace {

/// The functions and variables that the code names, in order.
std::vector<const llvm::Value*> symbols_in(llvm::Function& function) {
    std::vector<const llvm::Value*> symbols;
    for (const llvm::Instruction* instruction : instructions_of(function)) {
        for (const llvm::Value* operand : instruction->operand_values()) {
            const auto* symbol = llvm::dyn_cast<llvm::GlobalValue>(operand->stripInBoundsOffsets());
            if (symbol != nullptr && !symbol->hasPrivateLinkage()) symbols.push_back(symbol);
        }
    }
    return symbols;
}

/// A header's static function is compiled once for each file that includes it, and counts once.
void merge_copies(llvm::Module& module, const Marks& marks) {
    std::map<int, llvm::Function*> in_source_order;
    for (llvm::Function* function : defined_functions(module)) {
        for (llvm::Instruction& instruction : function->getEntryBlock()) {
            const auto* marker = as_call_of(&instruction, function_marker);
            if (marker && function->hasLocalLinkage())
                in_source_order[index_argument(*marker)] = function;
        }
    }
    Fingerprints fingerprints;
    std::map<std::tuple<std::string, int, std::string>, llvm::Function*> firsts;
    for (const auto& [index, function] : in_source_order) {
        const Function& source = marks.functions[index];
        llvm::Function* const first =
            firsts.try_emplace({source.file, source.line, source.name}, function).first->second;
        if (first == function || symbols_in(*first) != symbols_in(*function) ||
            fingerprints.of(*first) != fingerprints.of(*function)) {
            continue;
        }
        function->replaceAllUsesWith(first);
        function->eraseFromParent();
    }
}

/// Real programs break what they promise with __builtin_unreachable: GNU sed's own tests do. An
/// optimiser then drops the test and carries on, and so does this.
void pass_over_assumptions(llvm::Module& module) {
    const auto is_call_of_code = [](const llvm::Instruction& instruction) {
        const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        return call != nullptr && !call->getCalledOperand()->getName().starts_with("sbst_");
    };
    for (llvm::Function* function : defined_functions(module)) {
        for (llvm::BasicBlock& block : *function) {
            llvm::Instruction* const end = block.getTerminator();
            if (!llvm::isa<llvm::UnreachableInst>(end) || llvm::any_of(block, is_call_of_code))
                continue;
            for (llvm::BasicBlock* from : llvm::to_vector(llvm::predecessors(&block))) {
                auto* const test = llvm::dyn_cast<llvm::BranchInst>(from->getTerminator());
                if (test == nullptr || !test->isConditional()) continue;
                block.removePredecessor(from);
                llvm::IRBuilder<>(test).CreateBr(
                    test->getSuccessor(test->getSuccessor(0) == &block ? 1 : 0));
                test->eraseFromParent();
            }
            llvm::IRBuilder<> builder(end);
            builder.SetCurrentDebugLocation({});
            builder.CreateIntrinsic(llvm::Intrinsic::trap, {}, {});
        }
    }
}

bool is_only_read(const llvm::User* user) {
    if (llvm::isa<llvm::GetElementPtrInst>(user)) return llvm::all_of(user->users(), is_only_read);
    return llvm::isa<llvm::LoadInst>(user);
}

void describe_globals(const Observed& observed, Description& description) {
    llvm::DenseMap<const llvm::Value*, int> indices;
    for (std::size_t i = 0; i < observed.functions.size(); ++i) {
        std::map<int, bool> is_written;
        for (const llvm::Instruction* instruction : instructions_of(*observed.functions[i])) {
            for (const llvm::Value* operand : instruction->operand_values()) {
                const auto* global =
                    llvm::dyn_cast<llvm::GlobalVariable>(operand->stripInBoundsOffsets());
                if (!global || global->isDeclaration() || global->hasPrivateLinkage() ||
                    !llvm::isa<llvm::Constant>(operand)) {
                    continue;
                }
                const auto [known, is_new] =
                    indices.try_emplace(global, description.globals.size());
                if (is_new) description.globals.push_back(global->getName().str());
                is_written[known->second] |= !global->isConstant() && !is_only_read(instruction);
            }
        }
        for (const auto& [global, written] : is_written) {
            description.functions[i].globals.push_back(global);
            if (written) description.functions[i].written_globals.push_back(global);
        }
    }
}

/// The server owns `main`. Constructors move into sbst_main, so that they too run confined.
void hand_over_main(llvm::Module& module, const Observed& observed) {
    llvm::IRBuilder<> builder(module.getContext());
    auto* const type = llvm::FunctionType::get(
        builder.getInt32Ty(), {builder.getInt32Ty(), builder.getPtrTy(), builder.getPtrTy()},
        false);
    auto* const entry =
        llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, "sbst_main", module);
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", entry));
    const std::array<llvm::Value*, 3> arguments{entry->getArg(0), entry->getArg(1),
                                                entry->getArg(2)};
    for (llvm::Function* constructor : constructors_of(module))
        builder.CreateCall(type, constructor, arguments);
    if (auto* list = module.getNamedGlobal("llvm.global_ctors")) list->eraseFromParent();
    llvm::Function* const main = observed.functions[0];
    main->setName("subject.main");
    llvm::Value* const status = builder.CreateCall(type, main, arguments);
    builder.CreateRet(main->getReturnType()->isVoidTy() ? builder.getInt32(0) : status);
}

/// For telling in which function a crash happened.
void list_functions(llvm::Module& module, const Runtime& runtime, const Observed& observed) {
    std::vector<llvm::Constant*> rows;
    rows.reserve(observed.functions.size());
    for (llvm::Function* function : observed.functions)
        rows.push_back(llvm::ConstantStruct::getAnon({function, runtime.number(rows.size())}));
    define(module, "sbst_functions",
           llvm::ConstantArray::get(llvm::ArrayType::get(rows[0]->getType(), rows.size()), rows));
    define(module, "sbst_function_count", runtime.number(rows.size()));
}

void observe_text_comparisons(llvm::Module& module) {
    for (const std::string name : text_comparisons) {
        llvm::Function* const function = module.getFunction(name);
        if (function != nullptr && function->isDeclaration())
            function->setName("sbst_libc_" + name);
    }
}

/// In a plain build a buffer starts with what earlier calls left, seldom zeros. With zeros, a
/// string that lacks its end, or a read past that end, would go unnoticed.
void soil_buffers(llvm::Module& module) {
    constexpr std::uint8_t stale_byte = 0xaa;
    for (llvm::Function* function : defined_functions(module)) {
        for (llvm::Instruction& instruction : function->getEntryBlock()) {
            const auto* const buffer = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
            const llvm::Type* const type = buffer ? buffer->getAllocatedType() : nullptr;
            if (!type || !type->isArrayTy() || !type->getArrayElementType()->isIntegerTy(8))
                continue;
            if (auto* clearing = llvm::dyn_cast<llvm::MemSetInst>(instruction.getNextNode()))
                clearing->setValue(llvm::ConstantInt::get(type->getArrayElementType(), stale_byte));
        }
    }
}

void place_symbol(llvm::Module& module, const char* name, std::size_t offset) {
    if (auto* symbol = module.getNamedGlobal(name)) {
        symbol->replaceAllUsesWith(shared_address(module.getContext(), offset));
        symbol->eraseFromParent();
    }
}

}  // namespace

void instrument_program(llvm::Module& module, const InstrumentRequest& request, const Marks& marks,
                        Description& description) {
    pass_over_assumptions(module);
    merge_copies(module, marks);
    const Observed observed = describe_flow(module, marks, description);
    describe_globals(observed, description);
    const bool searches = request.flavour == Flavour::search;
    if (searches) description.constants = find_constants(observed);
    const bool mutates = request.flavour == Flavour::mutants;
    if (request.flavour == Flavour::lines) probe_lines(observed, request.root, description);
    if (mutates) insert_mutants(module, observed, request, description);

    const Runtime runtime(module.getContext(), description.files);
    define_behaviour(module);
    soil_buffers(module);
    run_passes(module, "function(mem2reg)");
    if (searches) observe_text_comparisons(module);
    if (!mutates) insert_shared_probes(runtime, marks, observed, description, searches);
    remove_markers(module);
    count_shared_steps(module);
    llvm::StripDebugInfo(module);
    // No pass that would move globals or build on an overrun: faults must show as in a plain build.
    run_passes(module, "function(mem2reg,early-cse<memssa>,simplifycfg)");
    place_symbol(module, chosen_mutant, offsetof(sbst_shared, mutant));
    place_symbol(module, reached_mutants, offsetof(sbst_shared, mutants));
    list_functions(module, runtime, observed);
    hand_over_main(module, observed);
    write_bitcode(module, request.output + "/program.bc");
    write_output(request.output + "/server.o",
                 {_binary_server_bin_start,
                  static_cast<std::size_t>(_binary_server_bin_end - _binary_server_bin_start)});
}

}  // namespace sbstlab::instrument
