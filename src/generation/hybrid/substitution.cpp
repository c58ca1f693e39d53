#include "generation/hybrid/substitution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <charconv>
#include <cmath>

namespace sbstlab::generation {
namespace {

constexpr std::size_t most_numeral_digits = 18;

/// For a view of any single byte.
constexpr auto every_byte = [] {
    std::array<char, 256> bytes{};
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(i);
    return bytes;
}();

Word low_bits(Number value) {
    value = std::clamp<Number>(value, INT64_MIN, UINT64_MAX);
    return value < 0 ? static_cast<std::int64_t>(value) : static_cast<Word>(value);
}

}  // namespace

Gap::Gap(const sbst_visit& comparison)
    : a(operand_value(comparison.kind, comparison.a)),
      b(operand_value(comparison.kind, comparison.b)) {
    const bool is_ordering = (comparison.kind & SBST_ORDERING) != 0;
    if ((comparison.kind & SBST_REAL) == 0) {
        if (is_ordering ? a >= b : a == b) wanted = -1;
    } else if (is_ordering || a == b) {
        // Far enough for a float, and for the rounding on the way from an input.
        const Number size = std::min(std::abs(a), std::abs(b));
        const Number margin = size > 0 ? size * 0x1p-20 : a == b ? 1 : std::abs(a - b) * 0x1p-20;
        wanted = a < b ? margin : -margin;
        // Whether equality is enough shows only when the operands are equal.
        if (a == b && outcome_of(comparison)) wanted = margin;
    }
}

void Substituter::load(const Sample& sample) {
    sample_ = &sample;
    const Word* const genome = sample.genome.data();
    view_.list_free_variables(genome, free_);
    values_.clear();
    for (const std::uint32_t variable : free_)
        values_.push_back(static_cast<double>(view_.value(genome, variable)));
    bytes_.resize(view_.sequences().size());
    byte_sequences_.clear();
    numerals_.clear();
    tokens_.clear();
    for (const std::uint32_t variable : free_) {
        if (view_.variables()[variable].texts != nullptr) tokens_.push_back(variable);
    }
    for (std::uint32_t index = 0; index < bytes_.size(); ++index) {
        const GenomeView::Sequence& sequence = view_.sequences()[index];
        if (sequence.stride != 1 || !view_.is_in_use(genome, sequence.length)) continue;
        const std::size_t length = view_.length(genome, sequence);
        if (view_.variables()[sequence.first].texts != nullptr && length < sequence.capacity)
            tokens_.push_back(sequence.first + length);
        if (!sequence.is_bytes) continue;
        view_.read_bytes(genome, sequence, bytes_[index]);
        byte_sequences_.push_back(index);
        add_numerals(index);
    }
}

void Substituter::add_numerals(std::uint32_t sequence) {
    const std::string& text = bytes_[sequence];
    for (std::uint32_t at = 0, end = 0; at < text.size(); at = end + 1) {
        for (end = at; end < text.size() && text[end] >= '0' && text[end] <= '9';) ++end;
        if (end > at && end - at <= most_numeral_digits)
            numerals_.push_back({Knob::Form::decimal, sequence, at, end - at});
    }
}

Number Substituter::value_of(const Knob& knob) const {
    if (knob.form == Knob::Form::variable) return view_.value(sample_->genome.data(), knob.index);
    const char* const first = bytes_[knob.index].data() + knob.at;
    Word value = 0;
    if (knob.form == Knob::Form::decimal) std::from_chars(first, first + knob.size, value);
    for (std::size_t i = 0; i < knob.size && knob.form != Knob::Form::decimal; ++i) {
        const std::size_t place = knob.form == Knob::Form::big_endian ? i : knob.size - 1 - i;
        value = value << 8 | static_cast<unsigned char>(first[place]);
    }
    return value;
}

Number Substituter::turn(const Knob& knob, Number value, Word* genome) const {
    if (knob.form == Knob::Form::variable) {
        view_.set_value(genome, knob.index, value);
        return view_.value(genome, knob.index);
    }
    const GenomeView::Sequence& sequence = view_.sequences()[knob.index];
    if (knob.form == Knob::Form::decimal) {
        const Word number = low_bits(std::clamp<Number>(value + 0.5, 0, 1e18));
        const fmt::format_int digits(number);
        view_.replace_bytes(genome, sequence, knob.at, knob.size, {digits.data(), digits.size()});
        return number;
    }
    std::string bytes(knob.size, 0);
    const Word bits = low_bits(value);
    for (std::size_t i = 0; i < knob.size; ++i) bytes[i] = static_cast<char>(bits >> 8 * i);
    if (knob.form == Knob::Form::big_endian) std::ranges::reverse(bytes);
    view_.replace_bytes(genome, sequence, knob.at, knob.size, bytes);
    return value;
}

void Substituter::apply(const Edit& edit, Word* genome) const {
    if (edit.is_text) {
        view_.replace_bytes(genome, view_.sequences()[edit.knob.index], edit.knob.at,
                            edit.knob.size, edit.text);
        return;
    }
    if (edit.inserts) {
        const GenomeView::Variable& variable = view_.variables()[edit.knob.index];
        view_.resize_at(genome, view_.sequences()[variable.sequence], variable.element, 0, 1);
    }
    turn(edit.knob, edit.value, genome);
}

void Substituter::list_edits(const sbst_visit& comparison, std::vector<Edit>& edits) const {
    edits.clear();
    if (comparison.texts > 0 && comparison.texts <= sample_->texts.size())
        list_edits(sample_->texts[comparison.texts - 1], edits);
    if (!has_numbers(comparison) || !edits.empty()) return;
    const Gap gap(comparison);
    if (std::isnan(gap.wanted)) return;
    list_number_edits(gap.a, gap.b + gap.wanted, edits);
    list_number_edits(gap.b, gap.a - gap.wanted, edits);
}

void Substituter::list_number_edits(Number found, Number wanted, std::vector<Edit>& edits) const {
    const auto rounded = static_cast<double>(found);
    const bool is_byte = wanted >= -128 && wanted < 256;
    const std::string_view byte(
        &every_byte[is_byte ? static_cast<int>(static_cast<double>(wanted)) & 255 : 0], 1);
    for (std::size_t i = 0; i < free_.size(); ++i) {
        const GenomeView::Variable& variable = view_.variables()[free_[i]];
        if (variable.texts != nullptr) continue;
        const bool is_character =
            variable.sequence != GenomeView::none && view_.sequences()[variable.sequence].is_bytes;
        if (!is_character) {
            if (values_[i] == rounded &&
                (variable.number->is_real() || view_.allows(free_[i], wanted)))
                edits.push_back({{.index = free_[i]}, wanted});
        } else if (is_byte && (values_[i] == rounded || std::abs(values_[i] - rounded) == 256)) {
            // A zero ends a string, and the rest is likelier to stay sound if it is only moved.
            const Knob place{.index = variable.sequence, .at = variable.element, .size = 1};
            if (wanted == 0 && !view_.allows(free_[i], 0)) {
                edits.push_back({{place.form, place.index, place.at, ~0U}, 0, {}, true});
            } else {
                edits.push_back({place, 0, byte, true});
                if (wanted != 0)
                    edits.push_back({{place.form, place.index, place.at}, 0, byte, true});
            }
        }
    }
    for (const std::uint32_t sequence : byte_sequences_) {
        const auto end = static_cast<std::uint32_t>(bytes_[sequence].size());
        if (found == 0 && is_byte && end < view_.sequences()[sequence].capacity)
            edits.push_back({{.index = sequence, .at = end}, 0, byte, true});
        if ((!is_byte || std::abs(found) > 255) && std::abs(found) < 0x1p64)
            list_byte_edits(sequence, low_bits(found), wanted, edits);
    }
    if (!tokens_.empty() && is_byte && wanted != 0 && rounded >= -1 && rounded < 256) {
        // Both 0 and EOF stand for the end.
        list_token_edits({&every_byte[static_cast<int>(rounded) & 255], rounded > 0 ? 1U : 0U},
                         byte, edits);
    }
    for (const Knob& numeral : numerals_) {
        if (wanted >= 0 && value_of(numeral) == found) edits.push_back({numeral, wanted});
    }
}

void Substituter::list_token_edits(std::string_view found, std::string_view wanted,
                                   std::vector<Edit>& edits) const {
    const std::vector<std::string>* texts = nullptr;
    std::ptrdiff_t chosen = 0;
    for (const std::uint32_t token : tokens_) {
        const GenomeView::Variable& variable = view_.variables()[token];
        if (std::exchange(texts, variable.texts) != variable.texts) {
            const auto fitness = [&](const std::string& text) {
                return std::pair(text.find(wanted), text.size());
            };
            chosen = std::ranges::min_element(*texts, {}, fitness) - texts->begin();
        }
        const bool is_past_end = !view_.is_in_use(sample_->genome.data(), token);
        const std::string& own = (*texts)[variable.gene.get(sample_->genome.data())];
        const bool matches =
            is_past_end ? found.empty() : !found.empty() && own.find(found) != std::string::npos;
        if (!matches || (*texts)[chosen].find(wanted) == std::string::npos) continue;
        const Edit replacement{{.index = token}, static_cast<Number>(chosen)};
        if (!is_past_end) edits.push_back(replacement);
        if (variable.sequence != GenomeView::none &&
            view_.sequences()[variable.sequence].stride == 1)
            edits.emplace_back(replacement).inserts = true;
    }
}

void Substituter::list_byte_edits(std::uint32_t sequence, Word found, Number wanted,
                                  std::vector<Edit>& edits) const {
    const std::string& bytes = bytes_[sequence];
    const auto signed_found = static_cast<std::int64_t>(found);
    for (const std::uint32_t size : {2, 4, 8}) {
        const int spare = 64 - 8 * static_cast<int>(size);
        const bool fits =
            found << spare >> spare == found || signed_found << spare >> spare == signed_found;
        if (!fits || std::abs(wanted) > UINT64_MAX >> spare) continue;
        std::string pattern(size, 0);
        for (std::size_t i = 0; i < size; ++i) pattern[i] = static_cast<char>(found >> 8 * i);
        for (const auto form : {Knob::Form::little_endian, Knob::Form::big_endian}) {
            for (auto at = bytes.find(pattern); at != std::string::npos;
                 at = bytes.find(pattern, at + 1))
                edits.push_back({{form, sequence, static_cast<std::uint32_t>(at), size}, wanted});
            std::ranges::reverse(pattern);
        }
    }
}

void Substituter::list_edits(const sbst_texts& texts, std::vector<Edit>& edits) const {
    edits.clear();
    for (const int side : {0, 1}) {
        const std::string_view found = text_of(texts, side);
        const std::string_view wanted = text_of(texts, 1 - side);
        if (found != wanted && !wanted.empty()) list_token_edits(found, wanted, edits);
        for (const std::uint32_t sequence : byte_sequences_) {
            const std::string& bytes = bytes_[sequence];
            for (auto at = found.empty() ? bytes.size() : bytes.find(found);
                 at != std::string::npos; at = bytes.find(found, at + 1)) {
                const Knob place{.index = sequence,
                                 .at = static_cast<std::uint32_t>(at),
                                 .size = static_cast<std::uint32_t>(found.size())};
                if (found == wanted) {
                    edits.push_back({place, 0, wanted.substr(0, wanted.size() / 2), true});
                    continue;
                }
                edits.push_back({place, 0, wanted, true});
                if (!found.empty())
                    edits.push_back({{place.form, sequence, place.at}, 0, wanted, true});
            }
        }
    }
}

}  // namespace sbstlab::generation
