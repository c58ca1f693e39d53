#include "instrument/tool/memory.hpp"

#include <llvm/IR/IntrinsicInst.h>

#include <set>

#include "probe/batch.h"

namespace sbstlab::instrument {
namespace {

/// More than this in one frame moves to the object stack, whose end is checked.
constexpr std::uint64_t native_frame_bytes = 2048;

class MemoryChecker {
public:
    MemoryChecker(llvm::Module& module, const Runtime& runtime)
        : module_(module), layout_(module.getDataLayout()), runtime_(runtime) {}

    void check() {
        for (llvm::Function* function : defined_functions(module_)) {
            copy_struct_arguments(*function);
            for (llvm::Instruction* instruction : instructions_of(*function)) check(*instruction);
            move_locals(*function);
        }
        list_globals();
    }

private:
    /// With their sizes.
    using FixedObjects = std::vector<std::pair<llvm::Value*, std::uint64_t>>;

    std::uint64_t size_of(llvm::Type* type) const { return layout_.getTypeAllocSize(type); }

    /// A struct passed by value lies on the native stack. A local copy is an object like any other.
    void copy_struct_arguments(llvm::Function& function) {
        llvm::IRBuilder<> builder(&function.getEntryBlock().front());
        for (llvm::Argument& argument : function.args()) {
            llvm::Type* const type = argument.getParamByValType();
            if (type == nullptr) continue;
            llvm::AllocaInst* const copy = builder.CreateAlloca(type);
            copy->setAlignment(std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
            argument.replaceAllUsesWith(copy);
            builder.CreateMemCpy(copy, {}, &argument, {}, size_of(type));
        }
    }

    /// A cast pointer may be misaligned, so alignment is left for the optimiser to prove.
    void check(llvm::Instruction& instruction) {
        using llvm::dyn_cast;
        const auto bytes = [&](const llvm::Value* value) {
            return runtime_.number(layout_.getTypeStoreSize(value->getType()));
        };
        if (auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
            check(load->getOperandUse(0), bytes(load), SBST_READABLE);
            if (!load->isAtomic()) load->setAlignment(llvm::Align(1));
        } else if (auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
            check(store->getOperandUse(1), bytes(store->getOperand(0)), SBST_WRITABLE);
            if (!store->isAtomic()) store->setAlignment(llvm::Align(1));
        } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
            check(instruction.getOperandUse(0), bytes(instruction.getOperand(1)), SBST_WRITABLE);
        } else if (auto* block = dyn_cast<llvm::MemIntrinsic>(&instruction)) {
            if (auto* copy = dyn_cast<llvm::MemTransferInst>(block)) {
                check(copy->getRawSourceUse(), copy->getLength(), SBST_READABLE);
                copy->setSourceAlignment(std::nullopt);
            }
            check(block->getRawDestUse(), block->getLength(), SBST_WRITABLE);
            block->setDestAlignment(std::nullopt);
        } else if (instruction.isLifetimeStartOrEnd()) {
            instruction.eraseFromParent();
        } else if (auto* call = dyn_cast<llvm::CallInst>(&instruction)) {
            for (unsigned i = 0; i < call->arg_size(); ++i) {
                llvm::Type* const copied = call->getParamByValType(i);
                if (copied)
                    check(call->getArgOperandUse(i), runtime_.number(size_of(copied)),
                          SBST_READABLE);
                // The driver shows outputs to an empty assembly statement to keep them computed.
                if (call->isInlineAsm() && call->getType()->isVoidTy())
                    contained_.insert(&call->getArgOperandUse(i));
            }
        }
    }

    std::optional<std::uint64_t> object_size(const llvm::Value* object) const {
        if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(object)) {
            if (const auto size = local->getAllocationSize(layout_)) return *size;
        } else if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(object)) {
            if (!global->isDeclaration()) return size_of(global->getValueType());
        } else if (const auto* argument = llvm::dyn_cast<llvm::Argument>(object)) {
            if (argument->hasByValAttr()) return size_of(argument->getParamByValType());
        }
        return std::nullopt;
    }

    void check(llvm::Use& address, llvm::Value* size, sbst_access access) {
        auto* const at = llvm::cast<llvm::Instruction>(address.getUser());
        llvm::Value* object = address.get();
        while (auto* step = llvm::dyn_cast<llvm::GEPOperator>(object))
            object = step->getPointerOperand();
        auto room = object_size(object);
        if (!room) {
            runtime_.call(at, "sbst_check",
                          {address.get(), size, runtime_.number(access), runtime_.site(*at)});
            return;
        }
        if (auto* global = llvm::dyn_cast<llvm::GlobalVariable>(object);
            global && access == SBST_WRITABLE) {
            written_.insert(global);
            if (global->isConstant()) room = 0;
        }
        contained_.insert(&address);
        if (!is_surely_inside(address.get(), size, object, *room)) {
            llvm::IRBuilder<> builder(at);
            llvm::Value* const offset =
                builder.CreateSub(position(builder, address.get()), position(builder, object));
            runtime_.call(at, "sbst_check_within",
                          {offset, size, runtime_.number(*room), runtime_.number(access),
                           runtime_.site(*at)});
        }
    }

    llvm::Value* position(llvm::IRBuilder<>& builder, llvm::Value* address) {
        auto* const number = builder.Insert(new llvm::PtrToIntInst(address, builder.getInt64Ty()));
        contained_.insert(&number->getOperandUse(0));
        return number;
    }

    bool is_surely_inside(const llvm::Value* address, const llvm::Value* size,
                          const llvm::Value* object, std::uint64_t room) const {
        llvm::APInt offset(64, 0);
        const auto* bytes = llvm::dyn_cast<llvm::ConstantInt>(size);
        return address->stripAndAccumulateConstantOffsets(layout_, offset, true) == object &&
               bytes && bytes->getZExtValue() <= std::min(room, native_frame_bytes) &&
               offset.ule(room - bytes->getZExtValue());
    }

    /// Whether some access to the object may go through a pointer that cannot be traced to it.
    bool escapes(const llvm::Value* address) const {
        return llvm::any_of(address->uses(), [&](const llvm::Use& use) {
            if (llvm::isa<llvm::GEPOperator>(use.getUser())) return escapes(use.getUser());
            return !contained_.contains(&use) && !llvm::isa<llvm::ICmpInst>(use.getUser());
        });
    }

    void move_locals(llvm::Function& function) {
        std::vector<llvm::AllocaInst*> moving;
        std::uint64_t native_bytes = 0;
        for (llvm::Instruction* instruction : instructions_of(function)) {
            auto* const local = llvm::dyn_cast<llvm::AllocaInst>(instruction);
            if (local == nullptr) continue;
            const std::uint64_t size = object_size(local).value_or(0);
            if (!local->isStaticAlloca() || native_bytes + size > native_frame_bytes ||
                escapes(local)) {
                moving.push_back(local);
            } else {
                native_bytes += size;
            }
        }
        if (moving.empty()) return;
        llvm::Value* const mark =
            runtime_.call(&function.getEntryBlock().front(), "sbst_stack_mark", {});
        const bool all_fixed = llvm::all_of(moving, std::mem_fn(&llvm::AllocaInst::isStaticAlloca));
        FixedObjects fixed;
        for (llvm::AllocaInst* local : moving) {
            llvm::Value* const moved = runtime_.call(
                local, "sbst_push",
                {local->getArraySize(), runtime_.number(size_of(local->getAllocatedType())),
                 runtime_.number(std::max<std::uint64_t>(local->getAlign().value(), 16)),
                 runtime_.site(*local)});
            if (all_fixed) fixed.emplace_back(moved, *object_size(local));
            local->replaceAllUsesWith(moved);
            local->eraseFromParent();
        }
        release_locals(function, mark, fixed);
    }

    void release_locals(llvm::Function& function, llvm::Value* mark, const FixedObjects& fixed) {
        for (llvm::Instruction* instruction : instructions_of(function)) {
            const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(instruction);
            const auto id =
                intrinsic ? intrinsic->getIntrinsicID() : llvm::Intrinsic::not_intrinsic;
            llvm::IRBuilder<> builder(instruction);
            if (llvm::isa<llvm::ReturnInst>(instruction)) {
                if (fixed.empty()) runtime_.call(instruction, "sbst_pop", {mark});
                for (const auto& [object, size] : fixed) {
                    runtime_.call(instruction, "sbst_pop_object",
                                  {object, runtime_.number(size), mark});
                }
            } else if (id == llvm::Intrinsic::stacksave) {
                instruction->replaceAllUsesWith(builder.CreateIntToPtr(
                    runtime_.call(instruction, "sbst_stack_mark", {}), builder.getPtrTy()));
                instruction->eraseFromParent();
            } else if (id == llvm::Intrinsic::stackrestore) {
                runtime_.call(
                    instruction, "sbst_pop",
                    {builder.CreatePtrToInt(instruction->getOperand(0), builder.getInt64Ty())});
                instruction->eraseFromParent();
            }
        }
    }

    /// Returns the global's entry for the runtime's table.
    llvm::Constant* add_gap_after(llvm::GlobalVariable& global) {
        llvm::IRBuilder<> builder(module_.getContext());
        auto* const gap =
            llvm::ConstantAggregateZero::get(llvm::ArrayType::get(builder.getInt8Ty(), SBST_GAP));
        llvm::Constant* const content =
            llvm::ConstantStruct::getAnon({global.getInitializer(), gap}, true);
        const std::string name = global.getName().str() + ".padded";
        define(module_, name, content, global.isConstant());
        llvm::GlobalVariable* const padded = module_.getNamedGlobal(name);
        padded->setAlignment(std::max(llvm::Align(16), global.getAlign().valueOrOne()));
        global.replaceAllUsesWith(padded);
        return llvm::ConstantStruct::getAnon({padded,
                                              runtime_.number(size_of(global.getValueType())),
                                              runtime_.number(global.isConstant() ? 0 : 1)});
    }

    void list_globals() {
        std::vector<llvm::GlobalVariable*> listed;
        for (llvm::GlobalVariable& global : module_.globals()) {
            if (!global.hasLocalLinkage()) continue;
            global.removeDeadConstantUsers();
            if (escapes(&global) || written_.contains(&global)) listed.push_back(&global);
        }
        std::ranges::stable_partition(listed,
                                      [](const auto* global) { return !global->isConstant(); });
        std::vector<llvm::Constant*> entries;
        entries.reserve(listed.size());
        for (llvm::GlobalVariable* global : listed) entries.push_back(add_gap_after(*global));
        define(module_, "sbst_globals",
               llvm::ConstantStruct::getAnon(module_.getContext(), entries));
        define(module_, "sbst_global_count", runtime_.number(entries.size()));
    }

    llvm::Module& module_;
    const llvm::DataLayout& layout_;
    const Runtime& runtime_;
    /// Uses of an address that are known to stay inside its object.
    std::set<const llvm::Use*> contained_;
    std::set<const llvm::GlobalVariable*> written_;
};

}  // namespace

void check_memory(llvm::Module& module, const Runtime& runtime) {
    MemoryChecker(module, runtime).check();
}

}  // namespace sbstlab::instrument
