#include "generation/hybrid/mutator.hpp"

#include <algorithm>
#include <cmath>

namespace sbstlab::generation {
namespace {

template <class Items>
const auto& one_of(const Items& items, Random& random) {
    return items[random.below(items.size())];
}

std::string_view as_text(const std::vector<std::uint8_t>& literal) {
    return {reinterpret_cast<const char*>(literal.data()), literal.size()};
}

/// From 1 to `most`, with every number of bits as likely.
Word draw_magnitude(Word most, Random& random) {
    const Word limit = ~Word{0} >> (63 - random.below(std::bit_width(most)));
    return 1 + random.below(std::min(limit, most));
}

}  // namespace

Mutator::Mutator(const GenomeView& view, const Constants& constants, bool substitutes,
                 Random& random)
    : view_(view),
      constants_(constants),
      substitutes_(substitutes),
      random_(random),
      substituter_(view) {}

void Mutator::make_least(Word* genome) const {
    std::fill_n(genome, view_.layout().width(), 0);
    for (std::size_t i = 0; i < view_.variables().size(); ++i) view_.set_value(genome, i, 0);
}

void Mutator::draw(Word* genome) {
    view_.layout().randomise({genome, view_.layout().width()}, random_);
    const std::uint64_t style = random_.below(4);
    for (std::uint32_t i = 0; i < view_.variables().size() && style > 0; ++i) {
        if (!view_.is_in_use(genome, i) || view_.variables()[i].gene.last == 0) continue;
        const Number small = static_cast<int>(random_.below(13)) - 3;
        if (style == 1 && view_.variables()[i].gene.bits() > 8 && view_.allows(i, small)) {
            view_.set_value(genome, i, small);
        } else if (style > 1) {
            redraw(genome, i);
        }
    }
}

void Mutator::load(const Sample& parent, const Sample& mate, std::size_t focus) {
    focus_ = std::min(focus + 1, parent.comparisons.size());
    parent_ = &parent;
    mate_ = &mate;
    substituter_.load(parent);
    sequences_.clear();
    for (std::uint32_t i = 0; i < view_.sequences().size(); ++i) {
        const Sequence& sequence = view_.sequences()[i];
        const bool can_change = sequence.shortest < sequence.capacity;
        if (can_change && sequence.stride > 0 &&
            view_.is_in_use(parent.genome.data(), sequence.length))
            sequences_.push_back(i);
    }
}

void Mutator::mutate(Word* genome) {
    std::ranges::copy(parent_->genome, genome);
    if (substituter_.free_variables().empty()) return;
    // An operand's place is known only in the parent, so it goes first.
    const bool has_substituted = substitutes_ && random_.below(3) == 0 && substitute(genome);
    const int changes = std::countr_zero(random_.next() | 8) + (has_substituted ? 0 : 1);
    for (int i = 0; i < changes; ++i) {
        const std::uint64_t choice = random_.below(sequences_.empty() ? 3 : 6);
        if (choice < 2) {
            change_number(genome);
        } else if (choice == 2) {
            relate_numbers(genome);
        } else {
            change_sequence(genome, view_.sequences()[one_of(sequences_, random_)]);
        }
    }
}

bool Mutator::substitute(Word* genome) {
    const auto& comparisons = parent_->comparisons;
    for (int attempt = 0; attempt < 3 && !comparisons.empty(); ++attempt) {
        substituter_.list_edits(comparisons[draw_late(focus_, random_)], edits_);
        if (edits_.empty()) continue;
        substituter_.apply(one_of(edits_, random_), genome);
        return true;
    }
    return false;
}

std::uint32_t Mutator::draw_variable() { return one_of(substituter_.free_variables(), random_); }

/// Mostly the same field of another element, if it has one.
std::uint32_t Mutator::draw_sibling(std::uint32_t variable) {
    const GenomeView::Variable& own = view_.variables()[variable];
    if (own.sequence == GenomeView::none || view_.sequences()[own.sequence].stride == 0 ||
        random_.below(4) == 0)
        return draw_variable();
    const Sequence& sequence = view_.sequences()[own.sequence];
    const std::size_t length =
        std::max<std::size_t>(view_.length(parent_->genome.data(), sequence), 1);
    return variable + (random_.below(length) - own.element) * sequence.stride;
}

Number Mutator::draw_constant(std::uint32_t variable) {
    const bool is_real = view_.variables()[variable].number->is_real();
    if (is_real && !constants_.reals.empty() && random_.below(4) > 0)
        return one_of(constants_.reals, random_);
    return constants_.integers.empty() ? 0 : one_of(constants_.integers, random_);
}

Number Mutator::draw_step(std::uint32_t variable, Number value) {
    const GenomeView::Variable& stepped = view_.variables()[variable];
    const std::uint64_t choice = random_.below(8);
    const Number sign = choice % 2 == 0 ? 1 : -1;
    if (choice < 2 || stepped.gene.last == 0) return sign;
    if (!stepped.number->is_real()) {
        const auto own = static_cast<Word>(std::abs(static_cast<double>(value)) / 2) + 1;
        if (choice < 4 && own > 32) return sign * (1 + random_.up_to(own >> random_.below(4)));
        const Word most = choice < 4   ? 32
                          : choice < 6 ? std::max<Word>(own, 1 << 12)
                                       : stepped.gene.last;
        return sign * draw_magnitude(std::min(most, stepped.gene.last), random_);
    }
    const Number size = choice < 4 || value == 0 ? 16 : 2 * std::abs(value);
    return sign * size * random_.unit() / draw_magnitude(1 << 16, random_);
}

void Mutator::redraw(Word* genome, std::uint32_t variable) {
    const PackedGene& gene = view_.variables()[variable].gene;
    const std::uint64_t choice = random_.below(8);
    if (choice >= 2 && view_.variables()[variable].texts == nullptr) {
        Number value = choice < 6 ? draw_constant(variable) : 0;
        if (choice >= 5) value += draw_step(variable, value);
        if (choice == 4 && gene.bits() > 8) value = -value;
        if (view_.allows(variable, value)) return view_.set_value(genome, variable, value);
    }
    gene.set(genome, random_.up_to(gene.last));
}

void Mutator::change_number(Word* genome) {
    const std::uint32_t variable = draw_variable();
    const PackedGene& gene = view_.variables()[variable].gene;
    const Number value = view_.value(genome, variable);
    const std::uint64_t choice = random_.below(16);
    if (choice < 5) {
        view_.set_value(genome, variable, value + draw_step(variable, value));
    } else if (choice < 7) {
        genome[gene.word] ^= Word{1} << (gene.shift + random_.below(gene.bits()));
    } else if (choice == 7) {
        view_.copy_value(mate_->genome.data(), variable, genome, variable);
    } else if (choice == 8 && gene.bits() > 8) {
        const std::array changed{-value, 2 * value, value / 2, std::trunc(value)};
        view_.set_value(genome, variable, one_of(changed, random_));
    } else if (choice == 9 && gene.bits() > 8) {
        const Number step = draw_constant(variable) * static_cast<int>(random_.below(9) - 4);
        view_.set_value(genome, variable, value + step);
    } else {
        redraw(genome, variable);
    }
}

void Mutator::relate_numbers(Word* genome) {
    const std::uint32_t first = draw_variable();
    const std::uint32_t second = draw_sibling(first);
    const Number a = view_.value(genome, first);
    const Number b = view_.value(genome, second);
    const std::uint64_t choice = random_.below(8);
    const Number step = choice < 4 ? 0 : draw_step(first, a);
    if (choice < 2) {
        view_.set_value(genome, first, b);
        view_.set_value(genome, second, a);
    } else if (choice < 5) {
        view_.set_value(genome, first, b + step);
    } else if (choice < 7) {
        view_.set_value(genome, first, a + step);
        view_.set_value(genome, second, choice == 5 ? b + step : b - step);
    } else {
        // Values that are equal often have to stay so.
        for (const std::uint32_t variable : substituter_.free_variables()) {
            if (view_.value(genome, variable) == a) view_.set_value(genome, variable, a + step);
        }
    }
}

void Mutator::insert_copies(Word* genome, const Sequence& sequence, std::size_t at,
                            const Word* source, std::size_t removed) {
    const std::size_t available = view_.length(source, sequence);
    if (available == 0) return;
    const std::size_t size = draw_magnitude(available, random_);
    const bool repeats = source == spare_.data() && at >= size && random_.below(2) == 0;
    const std::size_t from = repeats ? at - size : random_.up_to(available - size);
    const std::size_t times = repeats ? draw_magnitude(sequence.capacity / size, random_) : 1;
    const std::size_t added = view_.resize_at(genome, sequence, at, removed, size * times);
    for (std::size_t i = 0; i < added; ++i)
        view_.copy_element(source, sequence, from + i % size, genome, at + i);
}

bool Mutator::exchange_literal(Word* genome, const Sequence& sequence) {
    view_.read_bytes(genome, sequence, bytes_);
    for (int attempt = 0; attempt < 8 && constants_.texts.size() > 1; ++attempt) {
        const std::string_view old = as_text(one_of(constants_.texts, random_));
        const std::size_t at = bytes_.find(old);
        if (at == std::string::npos) continue;
        view_.replace_bytes(genome, sequence, at, old.size(),
                            as_text(one_of(constants_.texts, random_)));
        return true;
    }
    return false;
}

void Mutator::insert_text(Word* genome, const Sequence& sequence, std::size_t at) {
    std::string_view text;
    if (!parent_->texts.empty() && (constants_.texts.empty() || random_.below(2) == 0)) {
        text = text_of(one_of(parent_->texts, random_), static_cast<int>(random_.below(2)));
    } else {
        text = as_text(one_of(constants_.texts, random_));
    }
    // A literal may be a set of characters.
    if (!text.empty() && random_.below(8) == 0) text = text.substr(random_.below(text.size()), 1);
    view_.replace_bytes(genome, sequence, at, random_.below(3) == 0 ? text.size() : 0, text);
}

void Mutator::change_sequence(Word* genome, const Sequence& sequence) {
    const std::size_t length = view_.length(genome, sequence);
    const std::size_t at = random_.below(4) == 0 ? length : random_.up_to(length);
    const std::uint64_t choice = random_.below(16);
    const bool has_texts =
        sequence.is_bytes && !(constants_.texts.empty() && parent_->texts.empty());
    if (choice < 3 && length > 0) {
        const std::size_t removed = draw_magnitude(length, random_);
        view_.resize_at(genome, sequence, std::min(at, length - removed), removed, 0);
    } else if (choice < 7 && length > 0) {
        spare_.assign(genome, genome + view_.layout().width());
        insert_copies(genome, sequence, at, spare_.data(), 0);
    } else if (choice < 9) {
        insert_copies(genome, sequence, at, mate_->genome.data(), random_.below(3));
    } else if (choice < 11 && has_texts) {
        if (choice == 9 || !exchange_literal(genome, sequence)) insert_text(genome, sequence, at);
    } else {
        const std::size_t wanted = choice == 15 ? draw_magnitude(sequence.capacity, random_) : 1;
        const std::size_t added = view_.resize_at(genome, sequence, at, 0, wanted);
        for (std::size_t i = at * sequence.stride; i < (at + added) * sequence.stride; ++i)
            redraw(genome, sequence.first + i);
    }
}

}  // namespace sbstlab::generation
