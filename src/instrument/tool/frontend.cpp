#include "instrument/tool/frontend.hpp"

#include <clang/AST/Attr.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Linker/Linker.h>

#include <filesystem>
#include <set>

#include "instrument/tool/libraries.hpp"
#include "instrument/tool/marking.hpp"
#include "instrument/tool/signature.hpp"

namespace sbstlab::instrument {
namespace {

// clang-format off
constexpr std::array fixed_flags{
    "-x", "c", "-c", "-std=gnu17", "-fPIC", "-w", "-ferror-limit=5",
    // What GCC 12 only warns about.
    "-Wno-implicit-function-declaration", "-Wno-implicit-int", "-Wno-int-conversion",
    "-Wno-incompatible-function-pointer-types", "-Wno-return-mismatch"};

// These follow the user's flags, so that they win.
constexpr std::array overriding_flags{
    // Bodies of inline functions are wanted, but neither optimisation nor the library's macros.
    "-O1", "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers",
    "-U__OPTIMIZE__", "-D__NO_INLINE__", "-D__NO_CTYPE", "-U_FORTIFY_SOURCE",
    "-fno-stack-protector", "-fno-sanitize=all", "-gline-tables-only", "-fdebug-compilation-dir=.",
    // Undefined behaviour gets one meaning on every machine.
    "-fwrapv",  "-fno-fast-math", "-ffp-contract=off",
    "-fno-strict-aliasing", "-fno-delete-null-pointer-checks", "-march=x86-64"};
// clang-format on

struct Unit {
    const InstrumentRequest& request;
    const Compilation& compilation;
    int source;
    Marks& marks;
    Description& description;
    TypedKeywords keywords;
};

class MarkingConsumer : public clang::ASTConsumer {
public:
    explicit MarkingConsumer(Unit& unit) : unit_(unit) {}

    bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
        for (clang::Decl* declaration : group) {
            auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
            if (function != nullptr && is_users(*function)) mark(*function);
        }
        return true;
    }

private:
    static bool is_users(const clang::FunctionDecl& function) {
        const clang::ASTContext& context = function.getASTContext();
        return function.doesThisDeclarationHaveABody() &&
               !context.getDiagnostics().hasErrorOccurred() &&
               !context.getSourceManager().isInSystemHeader(function.getLocation()) &&
               !function.getName().starts_with("sbst_");
    }

    void mark(clang::FunctionDecl& function) {
        const int index = mark_function(function, unit_.keywords, unit_.marks);
        if (function.getBuiltinID() != 0)
            unit_.marks.redefined_builtins.push_back(function.getNameAsString());
        const bool tested = function.getName() == unit_.request.function &&
                            (unit_.marks.tested < 0 || function.isGlobal());
        const bool setup = function.getName() == unit_.request.setup && function.param_empty();
        Signature& signature = unit_.description.signature;
        if (tested) {
            unit_.marks.tested = index;
            const int setup_source = signature.setup_source;
            signature = read_signature(function);
            signature.source = unit_.source;
            signature.setup_source = setup_source;
        }
        if (setup) {
            unit_.marks.setup = index;
            signature.setup_source = unit_.source;
        }
        // Otherwise no code is made for a static function that nothing calls.
        if (tested || setup)
            function.addAttr(clang::UsedAttr::CreateImplicit(function.getASTContext()));
    }

    Unit& unit_;
};

class MarkingAction : public clang::EmitLLVMOnlyAction {
public:
    MarkingAction(llvm::LLVMContext& context, Unit& unit)
        : EmitLLVMOnlyAction(&context), unit_(unit) {}

protected:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                          llvm::StringRef file) override {
        clang::Preprocessor& preprocessor = compiler.getPreprocessor();
        preprocessor.setPredefines(preprocessor.getPredefines() + marker_declarations);
        preprocessor.setTokenWatcher([this, &preprocessor](const clang::Token& token) {
            note_keyword(preprocessor, token);
        });
        std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
        consumers.push_back(std::make_unique<MarkingConsumer>(unit_));
        consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(compiler, file));
        return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
    }

private:
    void note_keyword(const clang::Preprocessor& preprocessor, const clang::Token& token) {
        if (token.isAnnotation() || clang::tok::getKeywordSpelling(token.getKind()) == nullptr)
            return;
        const clang::SourceManager& sources = preprocessor.getSourceManager();
        const clang::SourceLocation typed = sources.getFileLoc(token.getLocation());
        const llvm::StringRef word = token.getIdentifierInfo()->getName();
        if (typed == sources.getSpellingLoc(token.getLocation()) && !word.starts_with("__")) {
            unit_.keywords[typed] = word;
        }
    }

    Unit& unit_;
};

std::shared_ptr<clang::CompilerInvocation> invocation_for(const Unit& unit) {
    const std::string& path = unit.compilation.source;
    std::vector<const char*> words{SBSTLAB_CLANG};
    words.insert(words.end(), fixed_flags.begin(), fixed_flags.end());
    for (const std::string& flag : unit.compilation.flags) words.push_back(flag.c_str());
    for (const std::string& flag : unit.request.flags) words.push_back(flag.c_str());
    words.insert(words.end(), overriding_flags.begin(), overriding_flags.end());
    const std::string own_folder = "-fdebug-compilation-dir=" + unit.compilation.folder;
    if (!unit.compilation.folder.empty())
        words.insert(words.end(), {"-fno-pic", own_folder.c_str()});
    words.insert(words.end(), {"--", path.c_str()});
    std::shared_ptr invocation = clang::createInvocation(words);
    if (invocation && !unit.request.driver.empty() && unit.source == unit.request.driver_source) {
        const auto original = llvm::MemoryBuffer::getFile(path);
        if (!original) return nullptr;
        const std::string text =
            (*original)->getBuffer().str() + "\n\n#line 1 \"<driver>\"\n" + unit.request.driver;
        invocation->getPreprocessorOpts().addRemappedFile(
            path, llvm::MemoryBuffer::getMemBufferCopy(text, path).release());
    }
    return invocation;
}

std::unique_ptr<llvm::Module> compile_unit(Unit unit, llvm::LLVMContext& context,
                                           std::set<std::string>& files) {
    const std::string& folder = unit.compilation.folder;
    if (!folder.empty()) std::filesystem::current_path(folder);
    const auto name_of = [&](const std::string& file) {
        return folder.empty() ? file : name_in_tree(unit.request.root, folder, file);
    };
    const std::size_t known_functions = unit.marks.functions.size();
    const auto invocation = invocation_for(unit);
    if (!invocation) return nullptr;
    clang::CompilerInstance compiler;
    compiler.setInvocation(invocation);
    compiler.createDiagnostics();
    const auto read = std::make_shared<clang::DependencyCollector>();
    compiler.addDependencyCollector(read);
    MarkingAction action(context, unit);
    if (!compiler.ExecuteAction(action)) return nullptr;
    for (const std::string& file : read->getDependencies()) files.insert(name_of(file));
    for (Function& function : llvm::drop_begin(unit.marks.functions, known_functions))
        function.file = name_of(function.file);
    return action.takeModule();
}

}  // namespace

std::string name_in_tree(const std::string& root, const std::string& folder,
                         const std::string& file) {
    const auto path = (std::filesystem::path(folder) / file).lexically_normal();
    const auto relative = path.lexically_relative(root);
    return relative.empty() || (*relative.begin() == ".." && file.starts_with('/')) ? path
                                                                                    : relative;
}

std::unique_ptr<llvm::Module> compile_marked(const InstrumentRequest& request,
                                             llvm::LLVMContext& context, Marks& marks,
                                             Description& description) {
    std::vector<Binary> binaries;
    std::set<std::string> files;
    std::vector<Compilation> compilations = request.compilations;
    for (const std::string& source : request.sources) compilations.push_back({.source = source});
    for (int source = 0; source < std::ssize(compilations); ++source) {
        auto module = compile_unit({request, compilations[source], source, marks, description},
                                   context, files);
        if (!module) return nullptr;
        if (binaries.empty() || binaries.back().path != compilations[source].library) {
            binaries.push_back({compilations[source].library, std::move(module)});
        } else if (llvm::Linker::linkModules(*binaries.back().code, std::move(module))) {
            return nullptr;
        }
    }
    if (!marks.redefined_builtins.empty()) {
        InstrumentRequest again = request;
        for (const std::string& name : marks.redefined_builtins)
            again.flags.push_back("-fno-builtin-" + name);
        if (!llvm::is_contained(request.flags, again.flags.back()))
            return compile_marked(again, context, marks = {}, description);
    }
    description.files.assign(files.begin(), files.end());
    return binaries.empty() ? nullptr : link_binaries(std::move(binaries));
}

}  // namespace sbstlab::instrument
