#include "instrument/tool/lines.hpp"

#include <llvm/IR/DebugInfoMetadata.h>

#include <set>

#include "instrument/tool/frontend.hpp"
#include "instrument/tool/shared_probes.hpp"

namespace sbstlab::instrument {
namespace {

struct Place {
    llvm::Instruction* instruction;
    const llvm::DIFile* file;
    unsigned line;
    int function;
};

/// A function with a result ends in code that hands it over, which Clang puts at the last brace.
bool hands_over_result(const llvm::Instruction& instruction, const Function& function) {
    const auto* const exit =
        llvm::dyn_cast<llvm::ReturnInst>(instruction.getParent()->getTerminator());
    return exit != nullptr && exit->getReturnValue() != nullptr &&
           std::cmp_equal(instruction.getDebugLoc().getLine(), function.last_line) &&
           (&instruction == exit || &instruction == exit->getReturnValue());
}

/// Plain jumps stand at braces as often as at statements, so keywords tell of those.
bool counts(llvm::Instruction& instruction, const Function& function) {
    if (!instruction.getDebugLoc() || instruction.getDebugLoc().getLine() == 0) return false;
    if (const auto* marker = as_call_of(&instruction, keyword_marker)) {
        return llvm::is_contained({"break", "continue", "goto", "return", "case", "default"},
                                  function.keywords[index_argument(*marker)]);
    }
    return !llvm::isa<llvm::BranchInst, llvm::UnreachableInst, llvm::PHINode>(instruction) &&
           !hands_over_result(instruction, function);
}

/// Once in a block is enough for each line.
void find_places(llvm::Function& code, int index, const Function& function,
                 std::vector<Place>& places) {
    for (llvm::BasicBlock& block : code) {
        std::set<unsigned> marked;
        for (llvm::Instruction& instruction : block) {
            if (as_call_of(&instruction, function_marker) && code.getSubprogram() != nullptr) {
                places.push_back({&instruction, code.getSubprogram()->getFile(),
                                  static_cast<unsigned>(function.line), index});
            } else if (counts(instruction, function) &&
                       marked.insert(instruction.getDebugLoc().getLine()).second) {
                const llvm::DILocation& at = *instruction.getDebugLoc();
                places.push_back({&instruction, at.getFile(), at.getLine(), index});
            }
        }
    }
}

/// Adds the files that only `#line` names.
std::map<const llvm::DIFile*, int> number_files(const std::vector<Place>& places,
                                                const std::string& root,
                                                std::vector<std::string>& files) {
    std::map<const llvm::DIFile*, int> numbers;
    for (const Place& place : places) {
        if (numbers.contains(place.file)) continue;
        const std::string name =
            name_in_tree(root, place.file->getDirectory().str(), place.file->getFilename().str());
        if (!llvm::is_contained(files, name)) files.push_back(name);
        numbers[place.file] = static_cast<int>(llvm::find(files, name) - files.begin());
    }
    return numbers;
}

}  // namespace

void probe_lines(const Observed& observed, const std::string& root, Description& description) {
    std::vector<Place> places;
    for (int i = 0; i < std::ssize(observed.functions); ++i)
        find_places(*observed.functions[i], i, description.functions[i], places);
    const auto files = number_files(places, root, description.files);
    std::map<std::pair<int, int>, std::vector<const Place*>> by_line;
    for (const Place& place : places) by_line[{files.at(place.file), place.line}].push_back(&place);
    for (const auto& [line, its_places] : by_line) {
        for (const Place* place : its_places)
            mark_reached(place->instruction,
                         offsetof(sbst_shared, lines) + description.lines.size());
        description.lines.push_back({line.first, line.second, its_places.front()->function});
    }
}

}  // namespace sbstlab::instrument
