// sbstlab-instrument REQUEST: compiles a subject's C into bitcode that observes and guards itself.
// Exits 2, after the compiler's messages, if the sources are at fault.
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Transforms/IPO/Internalize.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "instrument/tool/constants.hpp"
#include "instrument/tool/frontend.hpp"
#include "instrument/tool/guards.hpp"
#include "instrument/tool/isolation.hpp"
#include "instrument/tool/memory.hpp"
#include "instrument/tool/outlining.hpp"
#include "instrument/tool/passes.hpp"
#include "instrument/tool/probing.hpp"
#include "instrument/tool/whole_program.hpp"
#include "probe/batch.h"

namespace sbstlab::instrument {
namespace {

void define_sizes(llvm::Module& module, const Runtime& runtime, const InstrumentRequest& request,
                  const Description& description) {
    auto constants = request.constants;
    const bool allocates = llvm::any_of(module, [](const llvm::Function& function) {
        return function.getName().ends_with("alloc") || function.getName().ends_with("dup");
    });
    if (!allocates && !description.frees_memory) constants["sbst_heap_size"] = 0;
    constants["sbst_condition_count"] = description.conditions.size();
    constants["sbst_feature_words"] = description.feature_words();
    constants["sbst_function_words"] = description.first_keyword_bit() / 64;
    constants["sbst_follows_paths"] = request.path_table.empty() ? 0 : 1;
    constants["sbst_is_sandboxed"] = description.foreign.empty() ? 0 : 1;
    constants["sbst_has_setup"] = request.setup.empty() ? 0 : 1;
    for (const auto& [name, value] : constants) define(module, name, runtime.number(value));

    const auto define_bytes = [&](const char* name, std::uint64_t size) {
        auto* const type = llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), size);
        define(module, name, llvm::ConstantAggregateZero::get(type), false);
    };
    define_bytes("sbst_watched", description.conditions.size());
    define_bytes("sbst_open", constants["sbst_slot_count"]);
    define_bytes(
        "sbst_inverted_misses",
        (2 * description.conditions.size() + request.path_table.size()) * sizeof(std::uint64_t));
    define_bytes("sbst_visit_places", (description.conditions.size() + request.path_table.size()) *
                                          sizeof(std::uint32_t));
    define(module, "sbst_path_strides",
           llvm::ConstantDataArray::get(module.getContext(), request.path_strides));
    define_bytes("sbst_features", description.feature_words() * sizeof(std::uint64_t));
    define_bytes("sbst_heap", constants["sbst_heap_size"] + SBST_GAP);
    define(module, "sbst_path_table",
           llvm::ConstantDataArray::get(module.getContext(), request.path_table));
}

void write_variant(const llvm::Module& checked, const Runtime& runtime, bool detailed,
                   const std::string& path) {
    const auto module = llvm::CloneModule(checked);
    define(*module, "sbst_is_detailed", runtime.number(detailed ? 1 : 0));
    runtime.link_into(*module);
    llvm::internalizeModule(*module,
                            [](const auto& symbol) { return symbol.getName() == SBST_ENTRY; });
    run_passes(*module, "globaldce");
    write_bitcode(*module, path);
}

void instrument(llvm::Module& module, const InstrumentRequest& request, const Marks& marks,
                const Observed& observed, Description& description) {
    const Runtime runtime(module.getContext(), description.files);
    enclose(module, observed.setup);
    define_behaviour(module);
    run_passes(module, "globaldce,function(mem2reg)");
    description.foreign = redirect_library_calls(module, runtime);
    insert_probes(module, runtime, marks, observed, description, request.path_starts);
    insert_guards(module, runtime);
    // After inlining, most pointers can be traced to their objects, whose checks are far cheaper.
    run_passes(module, "function(mem2reg),cgscc(inline,function(mem2reg)),globaldce");
    check_memory(module, runtime);
    llvm::StripDebugInfo(module);
    define_sizes(module, runtime, request, description);
    // Beside the cost of those calls, a lean variant would gain too little for its build.
    const bool is_large = limit_inlined_probes(module);
    if (!is_large) write_variant(module, runtime, false, request.output + "/lean.bc");
    write_variant(module, runtime, true, request.output + "/detailed.bc");
}

int serve(const InstrumentRequest& request) {
    llvm::LLVMContext context;
    Marks marks;
    Description description;
    const auto module = compile_marked(request, context, marks, description);
    if (!module) return 2;
    if (marks.tested < 0 || (marks.setup < 0 && !request.setup.empty())) {
        description.missing_function = marks.tested < 0 ? request.function : request.setup;
        for (const Function& function : marks.functions)
            description.defined_functions.push_back(function.name);
    } else if (!request.compilations.empty()) {
        instrument_program(*module, request, marks, description);
    } else {
        description.frees_memory = module->getFunction("free") || module->getFunction("realloc");
        const Observed observed = describe_flow(*module, marks, description);
        description.constants = find_constants(observed);
        if (!request.driver.empty()) instrument(*module, request, marks, observed, description);
    }
    write_output(request.output + "/description.json", to_json_text(description));
    return 0;
}

}  // namespace
}  // namespace sbstlab::instrument

int main(int count, char** arguments) try {
    using namespace sbstlab;
    if (count != 2) throw std::invalid_argument("only sbstlab starts this program");
    // Probes make a function look larger to the inliner than it will be.
    const std::array options{arguments[0], const_cast<char*>("-inline-threshold=1000")};
    llvm::cl::ParseCommandLineOptions(options.size(), options.data());
    llvm::InitializeNativeTarget();
    const auto file =
        instrument::or_exit(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(arguments[1])));
    return instrument::serve(parse_instrument_request(file->getBuffer().str()));
} catch (const std::exception& error) {
    llvm::errs() << "sbstlab-instrument: " << error.what() << '\n';
    return 1;
}
