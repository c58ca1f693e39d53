#include "program/genome_view.hpp"

#include <algorithm>
#include <cmath>

namespace sbstlab {
namespace {

/// A real may have a part outside its gene.
bool are_coded_alike(const GenomeView::Variable& a, const GenomeView::Variable& b) {
    return !a.number->is_real() && !b.number->is_real() && a.number->domain() == b.number->domain();
}

}  // namespace

GenomeView::GenomeView(const InputModel& model) : layout_(model.layout) {
    for (const Input& input : model.parameters) add(input, none, 0);
}

void GenomeView::add_variable(const Scalar& number, std::uint32_t sequence, std::uint32_t element) {
    variables_.push_back({&number, number.gene(), sequence, element});
    const Domain& domain = number.domain();
    if (number.is_real() || number.gene().bits() > 32) return;
    const Number lowest = domain.listed.empty() ? domain.low : domain.listed.front();
    const bool has_gaps =
        !domain.listed.empty() && domain.listed.back() - lowest > number.gene().last;
    if (!has_gaps && std::abs(lowest) < 0x1p40)
        variables_.back().lowest = static_cast<std::int64_t>(static_cast<double>(lowest));
}

void GenomeView::add(const Input& input, std::uint32_t sequence, std::uint32_t element) {
    if (input.kind == Input::Kind::scalar) {
        add_variable(input.number, sequence, element);
        variables_.back().texts = input.texts.get();
    } else if (input.is_choice) {
        add_choice(input, sequence, element);
    } else if (input.kind == Input::Kind::record) {
        for (const Input& field : input.parts) add(field, sequence, element);
    } else if (input.kind == Input::Kind::pointer && input.present.gene().last > 0) {
        const std::uint32_t own = open_sequence(input.present, sequence, element);
        add_elements(input, own, 0);
        sequences_[own].capacity = 1;
        sequences_[own].stride = variables_.size() - sequences_[own].first;
    } else if (input.kind == Input::Kind::pointer || input.kind == Input::Kind::array) {
        add_elements(input, sequence, element);
    }
}

void GenomeView::add_choice(const Input& input, std::uint32_t sequence, std::uint32_t element) {
    const std::uint32_t own = open_sequence(input.parts[0].number, sequence, element);
    variables_.back().measures = none;
    sequences_[own].is_choice = true;
    for (std::uint32_t i = 1; i < input.parts.size(); ++i) add(input.parts[i], own, i - 1);
}

void GenomeView::add_elements(const Input& input, std::uint32_t sequence, std::uint32_t element) {
    if (input.is_single && input.parts.size() == 1) return add(input.parts[0], sequence, element);
    if (input.parts.empty()) {
        add_variable(input.number, sequence, element);
        return;
    }
    const std::uint32_t own = open_sequence(input.number, sequence, element);
    std::vector<std::size_t> strides;
    for (std::uint32_t i = 0; i < input.parts.size(); ++i) {
        const std::size_t before = variables_.size();
        add(input.parts[i], own, i);
        strides.push_back(variables_.size() - before);
    }
    Sequence& added = sequences_[own];
    added.capacity = input.parts.size();
    // Elements of unlike shapes cannot take each other's places.
    added.stride = std::ranges::count(strides, strides[0]) == std::ssize(strides) ? strides[0] : 0;
    added.is_uniform = added.stride > 0;
    for (std::size_t i = added.first + added.stride; i < variables_.size() && added.is_uniform; ++i)
        added.is_uniform = are_coded_alike(variables_[i], variables_[i - added.stride]);
    const Input& first = input.parts[0];
    added.is_bytes = added.stride == 1 && first.kind == Input::Kind::scalar &&
                     (input.is_text || (first.type != nullptr && first.type->bits == 8));
}

std::uint32_t GenomeView::open_sequence(const Scalar& length, std::uint32_t sequence,
                                        std::uint32_t element) {
    const auto index = static_cast<std::uint32_t>(variables_.size());
    add_variable(length, sequence, element);
    variables_.back().measures = sequences_.size();
    sequences_.push_back({.length = index,
                          .first = index + 1,
                          .shortest = static_cast<std::uint32_t>(length.domain().nearest(0))});
    return sequences_.size() - 1;
}

void GenomeView::set_value(Word* genome, std::size_t variable, Number value) const {
    const Variable& written = variables_[variable];
    if (!written.lowest) return written.number->approximate(genome, value);
    // Rounding a long double takes several times as long.
    const double gene = static_cast<double>(value) - static_cast<double>(*written.lowest) + 0.5;
    const auto last = static_cast<double>(written.gene.last);
    written.gene.set(genome, static_cast<std::int64_t>(gene > 0 ? std::min(gene, last) : 0));
}

void GenomeView::copy_value(const Word* from_genome, std::size_t from, Word* genome,
                            std::size_t to) const {
    set_value(genome, to, value(from_genome, from));
}

void GenomeView::set_length(Word* genome, const Sequence& sequence, std::size_t length) const {
    const PackedGene& gene = variables_[sequence.length].gene;
    gene.set(genome, std::min<Word>(length - std::min<Word>(length, sequence.shortest), gene.last));
}

bool GenomeView::is_in_use(const Word* genome, std::size_t variable) const {
    for (const Variable* at = &variables_[variable]; at->sequence != none;) {
        const Sequence& holder = sequences_[at->sequence];
        const std::size_t used = length(genome, holder);
        if (holder.is_choice ? at->element != used : at->element >= used) return false;
        at = &variables_[holder.length];
    }
    return true;
}

void GenomeView::list_free_variables(const Word* genome, std::vector<std::uint32_t>& free) const {
    free.clear();
    // Of the sequence last seen to be in use, which most variables share with the one before.
    std::uint32_t open = none;
    std::size_t used = 1;
    for (std::uint32_t index = 0; index < variables_.size(); ++index) {
        const Variable& variable = variables_[index];
        if (variable.sequence == open && variable.element < used) {
            if (variable.gene.last > 0) free.push_back(index);
        } else if (is_in_use(genome, index)) {
            open = variable.sequence;
            used = open == none                 ? 1
                   : sequences_[open].is_choice ? 0
                                                : length(genome, sequences_[open]);
            if (variable.gene.last > 0) free.push_back(index);
        } else if (const Sequence& holder = sequences_[variable.sequence]; holder.stride > 0) {
            index = holder.first + holder.capacity * holder.stride - 1;
        }
    }
}

void GenomeView::copy_element(const Word* from_genome, const Sequence& sequence, std::size_t from,
                              Word* genome, std::size_t to) const {
    for (std::size_t part = sequence.first; part < sequence.first + sequence.stride; ++part) {
        const std::size_t source = part + from * sequence.stride;
        const std::size_t copy = part + to * sequence.stride;
        if (sequence.is_uniform) {
            variables_[copy].gene.set(genome, variables_[source].gene.get(from_genome));
        } else {
            copy_value(from_genome, source, genome, copy);
        }
    }
}

std::size_t GenomeView::resize_at(Word* genome, const Sequence& sequence, std::size_t at,
                                  std::size_t removed, std::size_t added) const {
    const std::size_t size = length(genome, sequence);
    at = std::min(at, size);
    removed = std::min(removed, size - at);
    added = std::min(added, sequence.capacity - at);
    const std::size_t tail = std::min(size - at - removed, sequence.capacity - at - added);
    for (std::size_t i = 0; i < tail && added != removed; ++i) {
        const std::size_t next = added < removed ? i : tail - 1 - i;
        copy_element(genome, sequence, at + removed + next, genome, at + added + next);
    }
    set_length(genome, sequence, at + added + tail);
    return added;
}

void GenomeView::read_bytes(const Word* genome, const Sequence& sequence,
                            std::string& bytes) const {
    bytes.resize(length(genome, sequence));
    for (std::size_t i = 0; i < bytes.size(); ++i)
        bytes[i] = static_cast<char>(
            static_cast<int>(static_cast<double>(value(genome, sequence.first + i))));
}

void GenomeView::replace_bytes(Word* genome, const Sequence& sequence, std::size_t at,
                               std::size_t removed, std::string_view bytes) const {
    at = std::min(at, length(genome, sequence));
    const std::size_t added = resize_at(genome, sequence, at, removed, bytes.size());
    for (std::size_t i = 0; i < added; ++i) {
        const std::size_t variable = sequence.first + at + i;
        const bool is_signed = !allows(variable, static_cast<unsigned char>(bytes[i])) &&
                               allows(variable, static_cast<signed char>(bytes[i]));
        set_value(
            genome, variable,
            is_signed ? static_cast<signed char>(bytes[i]) : static_cast<unsigned char>(bytes[i]));
    }
}

}  // namespace sbstlab
