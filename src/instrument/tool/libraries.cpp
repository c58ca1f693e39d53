#include "instrument/tool/libraries.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Object/ELFObjectFile.h>

#include "instrument/tool/passes.hpp"

namespace sbstlab::instrument {
namespace {

/// Version scripts hide names too, so the C alone does not tell.
llvm::StringSet<> dynamic_symbols_of(const std::string& library) {
    const auto file = or_exit(llvm::object::ObjectFile::createObjectFile(library));
    const auto* const elf = llvm::cast<llvm::object::ELFObjectFileBase>(file.getBinary());
    llvm::StringSet<> names;
    for (const auto& symbol : elf->getDynamicSymbolIterators())
        names.insert(or_exit(symbol.getName()));
    return names;
}

/// Of a name that several have, a library keeps what it hides or protects, and yields the rest.
void settle_names(const std::vector<Binary>& binaries, std::size_t library) {
    const llvm::StringSet<> exported = dynamic_symbols_of(binaries[library].path);
    for (llvm::GlobalValue& own : binaries[library].code->global_values()) {
        if (own.isDeclarationForLinker() || own.hasLocalLinkage() || own.hasAppendingLinkage())
            continue;
        for (std::size_t i = 0; i < binaries.size() && !own.hasLocalLinkage(); ++i) {
            const llvm::GlobalValue* const other = binaries[i].code->getNamedValue(own.getName());
            if (i == library || other == nullptr || other->hasLocalLinkage()) continue;
            const bool comes_second = i < library && !other->isDeclarationForLinker();
            if (!exported.contains(own.getName()) ||
                (comes_second && (other->hasHiddenVisibility() || own.hasProtectedVisibility()))) {
                own.setLinkage(llvm::GlobalValue::InternalLinkage);
            } else if (comes_second) {
                own.setLinkage(llvm::GlobalValue::WeakAnyLinkage);
            }
        }
    }
}

}  // namespace

std::unique_ptr<llvm::Module> link_binaries(std::vector<Binary> binaries) {
    for (std::size_t library = 1; library < binaries.size(); ++library)
        settle_names(binaries, library);
    // Backwards, so that a library's constructors run before those of its users.
    std::unique_ptr<llvm::Module> linked = std::move(binaries.back().code);
    for (Binary& binary : llvm::drop_begin(llvm::reverse(binaries))) {
        if (llvm::Linker::linkModules(*linked, std::move(binary.code))) return nullptr;
    }
    return linked;
}

}  // namespace sbstlab::instrument
