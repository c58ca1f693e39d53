// Fuzzes the parser that SBSTLAB_PARSER names, from its seeds, which it writes to ./corpus.
// Without that variable it lists the parsers.
#include <fmt/format.h>

#include <algorithm>

#include "core/files.hpp"
#include "parsers.hpp"

using namespace sbstlab;

namespace {

fuzz::Parser chosen;
fuzz::Path work_folder;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

std::size_t LLVMFuzzerMutate(char* bytes, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(int*, char***) {
    const auto parsers = fuzz::all_parsers();
    const char* const name = std::getenv("SBSTLAB_PARSER");
    const auto found = std::ranges::find(parsers, name != nullptr ? name : "", &fuzz::Parser::name);
    if (found == parsers.end()) {
        for (const fuzz::Parser& parser : parsers) fmt::print("{}\n", parser.name);
        std::exit(name != nullptr ? 2 : 0);
    }
    chosen = *found;
    for (std::size_t i = 0; i < chosen.seeds.size(); ++i)
        write_file(fmt::format("corpus/seed-{}", i), chosen.seeds[i]);
    static const ScratchFolder scratch;
    work_folder = scratch.path();
    return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* bytes, std::size_t size, std::size_t room,
                                    unsigned seed) {
    Random random(seed);
    if (size == 0 || random.below(3) > 0) return LLVMFuzzerMutate(bytes, size, room);
    return fuzz::damaged({bytes, size}, random).copy(bytes, room);
}

int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) try {
    chosen.read({bytes, size}, work_folder);
    return 0;
} catch (const InputError&) {
    return 0;
}
}
// NOLINTEND(readability-identifier-naming)
