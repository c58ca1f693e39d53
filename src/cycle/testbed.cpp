#include "cycle/testbed.hpp"

namespace sbstlab::cycle {

const measure::Runnable& Testbed::code(Age age) {
    auto& code = codes_[static_cast<int>(age)];
    if (!code) {
        code = std::make_unique<measure::Runnable>(
            build_program(program_code(age), Flavour::lines, environment_), surroundings_);
    }
    return *code;
}

std::vector<Genome> split_genomes(std::span<const Word> genomes, const Version& version) {
    std::vector<Genome> each;
    for (; !genomes.empty(); genomes = genomes.subspan(version.genome_width())) {
        const auto first = genomes.first(version.genome_width());
        each.emplace_back(first.begin(), first.end());
    }
    return each;
}

}  // namespace sbstlab::cycle
