#include "generation/seeded_variation.hpp"

#include <cmath>
#include <numbers>

namespace sbstlab::generation {
namespace {

constexpr std::size_t remembered_operands = 50;

template <class Item, class Given>
void remember(std::vector<Item>& items, const Given& item, Random& random) {
    if (items.size() < remembered_operands) {
        items.emplace_back(item);
    } else {
        items[random.below(items.size())] = item;
    }
}

/// Null if both are empty.
template <class Item>
const Item* draw_seed(const std::vector<Item>& literals, const std::vector<Item>& operands,
                      double operand_rate, Random& random) {
    const auto& pool = !operands.empty() && random.chance(operand_rate) ? operands : literals;
    return pool.empty() ? nullptr : &pool[random.below(pool.size())];
}

/// Nearly normal, without libm: the sum of four uniform numbers, scaled to a deviation of 1.
double bell_shaped(Random& random) {
    const std::uint64_t bits = random.next();
    const std::uint64_t sum =
        (bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48);
    return (static_cast<double>(sum) / 0xffff - 2) * std::numbers::sqrt3;
}

}  // namespace

SeededVariation::SeededVariation(const GenomeView& view, const Constants& constants,
                                 const SeedingOptions& options, Random& random)
    : view_(view),
      options_(options),
      random_(random),
      literals_(constants.integers.begin(), constants.integers.end()) {
    literals_.insert(literals_.end(), constants.reals.begin(), constants.reals.end());
    for (const auto& text : constants.texts) literal_texts_.emplace_back(text.begin(), text.end());
}

void SeededVariation::observe(const Surveyed& surveyed) {
    const auto visits = surveyed.visits();
    if (visits.empty() || options_.operand_rate == 0) return;
    const sbst_visit& visit = visits[random_.below(visits.size())];
    const int side = static_cast<int>(random_.below(2));
    if ((visit.kind & (SBST_TEXTS | SBST_OPAQUE)) == 0) {
        remember(operands_, operand_value(visit.kind, side == 0 ? visit.a : visit.b), random_);
    } else if (visit.texts > 0 && visit.texts <= surveyed.texts().size()) {
        remember(operand_texts_, text_of(surveyed.texts()[visit.texts - 1], side), random_);
    }
}

void SeededVariation::draw_number(Word* genome, std::size_t variable) {
    const PackedGene& gene = view_.variables()[variable].gene;
    if (random_.chance(options_.constant_rate)) {
        const Number* const seed = draw_seed(literals_, operands_, options_.operand_rate, random_);
        if (seed != nullptr && view_.allows(variable, *seed))
            return view_.set_value(genome, variable, *seed);
    }
    gene.set(genome, random_.up_to(gene.last));
}

void SeededVariation::seed_text(Word* genome, const GenomeView::Sequence& sequence) {
    if (!sequence.is_bytes || !random_.chance(options_.constant_rate)) return;
    if (const auto* seed =
            draw_seed(literal_texts_, operand_texts_, options_.operand_rate, random_))
        view_.replace_bytes(genome, sequence, 0, sequence.capacity, *seed);
}

void SeededVariation::draw(Word* genome) {
    std::fill_n(genome, view_.layout().width(), 0);
    for (std::size_t i = 0; i < view_.variables().size(); ++i) draw_number(genome, i);
    for (const auto& sequence : view_.sequences()) seed_text(genome, sequence);
}

void SeededVariation::cross(Word* first, Word* second) {
    const auto& variables = view_.variables();
    if (variables.size() < 2) return;
    // Genes lie in the order of the variables, unless a length is shared.
    const PackedGene& cut = variables[1 + random_.below(variables.size() - 1)].gene;
    std::swap_ranges(first, first + cut.word, second);
    const Word differing = (first[cut.word] ^ second[cut.word]) & ((Word{1} << cut.shift) - 1);
    first[cut.word] ^= differing;
    second[cut.word] ^= differing;
}

void SeededVariation::step_number(Word* genome, std::size_t variable) {
    const auto& [number, gene] =
        std::tie(*view_.variables()[variable].number, view_.variables()[variable].gene);
    const double step = bell_shaped(random_) * static_cast<double>(options_.step);
    if (number.is_real()) {
        // A long step, a short one, or fewer digits.
        const Number value = view_.value(genome, variable);
        const Number scale = Word{1} << random_.below(24);
        const std::array changed{value + step, value + step / scale,
                                 std::rint(value * scale) / scale};
        return view_.set_value(genome, variable, changed[random_.below(3)]);
    }
    // A step that overshot a narrow range would nearly always land on one of its ends.
    const auto length = static_cast<Word>(std::abs(step)) % gene.last + 1;
    const Word now = gene.get(genome);
    gene.set(genome,
             step < 0 ? now - std::min(length, now) : now + std::min(length, gene.last - now));
}

void SeededVariation::mutate_sequence(Word* genome, const GenomeView::Sequence& sequence) {
    const std::size_t at = random_.up_to(view_.length(genome, sequence));
    if (random_.chance(options_.redraw_rate)) {
        draw_number(genome, sequence.length);
        seed_text(genome, sequence);
    } else if (random_.below(2) == 0) {
        view_.resize_at(genome, sequence, at, 1, 0);
    } else if (view_.resize_at(genome, sequence, at, 0, 1) > 0) {
        for (std::size_t part = 0; part < sequence.stride; ++part)
            draw_number(genome, sequence.first + at * sequence.stride + part);
    }
}

void SeededVariation::mutate_variable(Word* genome, std::size_t variable) {
    const GenomeView::Variable& changed = view_.variables()[variable];
    if (changed.measures != GenomeView::none) {
        mutate_sequence(genome, view_.sequences()[changed.measures]);
    } else if (!changed.number->domain().listed.empty() || random_.chance(options_.redraw_rate)) {
        draw_number(genome, variable);
    } else {
        step_number(genome, variable);
    }
}

void SeededVariation::mutate(Word* genome) {
    view_.list_free_variables(genome, free_);
    if (free_.empty()) return;
    Random local = random_;  // stays in registers between the few mutations
    const std::size_t count = free_.size();
    for (bool is_changed = false; !is_changed;) {
        for (const std::uint32_t variable : free_) {
            if (local.below(count) != 0) [[likely]]
                continue;
            random_ = local;
            mutate_variable(genome, variable);
            local = random_;
            is_changed = true;
        }
    }
    random_ = local;
}

}  // namespace sbstlab::generation
