#include "generation/witnesses.hpp"

#include <algorithm>

#include "generation/generator.hpp"

namespace sbstlab::generation {
namespace {

void try_every_input(Search& search) {
    constexpr std::size_t batch_size = 1 << 16;
    const GenomeLayout& layout = search.version().inputs().layout;
    std::vector<Word> genome(layout.width());
    std::vector<Word> batch(batch_size * genome.size());
    for (bool more = true; more;) {
        auto end = batch.begin();
        for (; more && end != batch.end(); more = layout.advance(genome.data()))
            end = std::ranges::copy(genome, end).out;
        more = search.execute({batch.begin(), end}) && more;
    }
}

/// Adds the inputs that are new, and returns how many targets they cover.
std::size_t survey(const FunctionSubject& subject, const Version& version, std::int64_t evaluations,
                   Witnesses& witnesses, std::vector<InputCells>& tests) {
    const std::vector<bool> unknown;
    const Limits limits;
    Search search({version, unknown}, {.evaluations = evaluations}, Stop::all, limits);
    if (version.inputs().layout.genome_count() <= static_cast<double>(evaluations)) {
        try_every_input(search);
    } else {
        witnesses.is_exhaustive = false;
        Random random(1);
        std::vector<Word> genomes(1000 * version.genome_width());
        while (search.evaluations() < evaluations / 2 && !search.is_over()) {
            version.inputs().layout.randomise(genomes, random);
            search.execute(genomes);
        }
        const Generator& hybrid = find_generator(Value::scalar({}, "", "hybrid"));
        hybrid.generate({search, random}, default_settings(hybrid.parameters));
    }
    for (std::size_t i = 0; i < search.tests().size(); ++i) {
        // Written as the current version reads them, which is how the file is read back.
        std::vector<Word> genome;
        const InputModel& current = subject.current().version.inputs();
        std::array found{
            to_cells(version.inputs(), &search.test_genomes()[i * version.genome_width()])};
        follow_renames(version.inputs(), current, found);
        append_genomes(current, found, genome);
        InputCells cells = to_cells(current, genome.data());
        if (std::ranges::find(tests, cells) == tests.end()) tests.push_back(std::move(cells));
    }
    return search.covered();
}

}  // namespace

Witnesses find_witnesses(const FunctionSubject& subject, std::int64_t evaluations) {
    Witnesses witnesses{.is_exhaustive = true};
    std::vector<InputCells> tests;
    const Version& current = subject.current().version;
    witnesses.covered = survey(subject, current, evaluations, witnesses, tests);
    if (subject.previous())
        survey(subject, subject.previous()->version, evaluations, witnesses, tests);
    witnesses.csv = write_tests(current.inputs(), tests);
    return witnesses;
}

}  // namespace sbstlab::generation
