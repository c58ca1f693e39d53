#pragma once

#include "core/parameter.hpp"
#include "program/genome_view.hpp"
#include "program/survey.hpp"

namespace sbstlab::generation {

struct SeedingOptions {
    double constant_rate = 0.5;
    double operand_rate = 0.5;
    double redraw_rate = 0.2;
    std::int64_t step = 20;

    void declare(Declaration& d) {
        d.real("constant_rate", constant_rate, 0, 1,
               "Chance that a new number or string is a constant and not uniform");
        d.real("operand_rate", operand_rate, 0, 1,
               "Chance that such a constant is a recently compared value and not a literal");
        d.real("redraw_rate", redraw_rate, 0, 1,
               "Chance that a mutated number is drawn anew and not stepped");
        d.integer("step", step, 1, 1e9, "Standard deviation of such a step");
    }
};

/// New inputs, crossover and mutation after EvoSuite's operators on numbers, strings and arrays.
class SeededVariation {
public:
    SeededVariation(const GenomeView& view, const Constants& constants,
                    const SeedingOptions& options, Random& random);

    /// Remembers one of the comparisons, for later seeding.
    void observe(const Surveyed& surveyed);

    void draw(Word* genome);
    /// At one point between variables.
    void cross(Word* first, Word* second);
    /// Changes each variable in use with a chance of one in their number, and at least one.
    void mutate(Word* genome);

private:
    void draw_number(Word* genome, std::size_t variable);
    void seed_text(Word* genome, const GenomeView::Sequence& sequence);
    void step_number(Word* genome, std::size_t variable);
    void mutate_variable(Word* genome, std::size_t variable);
    void mutate_sequence(Word* genome, const GenomeView::Sequence& sequence);

    const GenomeView& view_;
    const SeedingOptions& options_;
    Random& random_;
    std::vector<Number> literals_;
    std::vector<std::string> literal_texts_;
    std::vector<Number> operands_;
    std::vector<std::string> operand_texts_;
    std::vector<std::uint32_t> free_;
};

}  // namespace sbstlab::generation
