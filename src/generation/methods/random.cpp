#include "generation/generator.hpp"

namespace sbstlab::generation {
namespace {

struct RandomOptions {
    std::int64_t population = 100;

    void declare(Declaration& d) {
        d.integer("population", population, 1, 1e6, "Inputs that count as a generation");
    }
};

void generate_at_random(const Task& task, const RandomOptions& options) {
    const GenomeLayout& layout = task.search.version().inputs().layout;
    std::vector<Word> genomes(options.population * layout.width());
    do {
        layout.randomise(genomes, task.random);
    } while (task.search.execute(genomes) && task.search.next_generation());
}

const Registration random_method = register_generator(
    {"random", "Draws every input uniformly from its range", "", __FILE__}, generate_at_random);

}  // namespace
}  // namespace sbstlab::generation
