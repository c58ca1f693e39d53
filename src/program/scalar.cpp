#include "program/scalar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/text.hpp"

namespace sbstlab {
namespace {

bool is_real(const CType& type) { return type.kind == CType::Kind::real; }

/// Two's complement, so that signed and unsigned values share one arithmetic.
Word to_word(Number value) { return static_cast<Word>(static_cast<WideInteger>(value)); }

Word largest_bits(int real_bits) {
    return real_bits == 32 ? std::bit_cast<std::uint32_t>(FLT_MAX) : std::bit_cast<Word>(DBL_MAX);
}

}  // namespace

const char* const scalar_helpers = R"(
unsigned long sbst_word(unsigned);
static unsigned long sbst_wrap(unsigned long sbst_bits, unsigned long sbst_last) {
    return sbst_bits - (sbst_last + 1) * (sbst_bits > sbst_last);
}
static double sbst_double(unsigned long sbst_bits) {
    union { unsigned long sbst_u; double sbst_d; } sbst_both = {sbst_bits};
    return sbst_both.sbst_d;
}
static double sbst_float(unsigned sbst_bits) {
    union { unsigned sbst_u; float sbst_f; } sbst_both = {sbst_bits};
    return sbst_both.sbst_f;
}
#define SBST_RANKED(real, rank, zero) (rank >= zero ? real(rank - zero) : -real(zero - rank))
static double sbst_clamp(double sbst_x, double sbst_low, double sbst_high) {
    return sbst_x < sbst_low ? sbst_low : sbst_x > sbst_high ? sbst_high : sbst_x;
}
)";

Domain Domain::of(const CType& type) {
    if (is_real(type)) {
        const Number largest = type.bits == 32 ? FLT_MAX : DBL_MAX;
        return {-largest, largest};
    }
    const Number count = std::ldexp(1.0L, type.bits);
    Domain domain = type.is_signed ? Domain{-count / 2, count / 2 - 1} : Domain{0, count - 1};
    for (const auto& [name, value] : type.enumerators) {
        domain.listed.push_back(type.is_signed ? Number(value) : Number(static_cast<Word>(value)));
    }
    return domain;
}

std::optional<Number> Domain::parse(std::string_view text, const CType& type) {
    if (is_real(type)) {
        const auto real = parse_real(text);
        if (!real) return std::nullopt;
        const auto narrow = static_cast<float>(*real);
        return type.bits == 32 && std::isfinite(narrow) ? narrow : *real;
    }
    if (const auto integer = parse_integer(text)) return static_cast<Number>(*integer);
    if (const auto found = type.enumerators.find(std::string(text));
        found != type.enumerators.end()) {
        return found->second;
    }
    const auto is_meant = [&](const auto& named) {
        return lower_case(named.first) == lower_case(text);
    };
    if (std::ranges::count_if(type.enumerators, is_meant) == 1)
        return std::ranges::find_if(type.enumerators, is_meant)->second;
    if (type.bits == 1 && lower_case(text) == "true") return 1;
    if (type.bits == 1 && lower_case(text) == "false") return 0;
    if (text.size() == 3 && text.starts_with('\'') && text.ends_with('\'')) return text[1];
    if (text.size() == 1 && type.bits == 8) return text[0];
    return std::nullopt;
}

Number Domain::nearest(Number value) const {
    if (listed.empty()) return std::clamp(value, low, high);
    return std::ranges::min(listed, {}, [&](Number other) { return std::abs(other - value); });
}

std::string Domain::describe(const CType& type) const {
    if (listed.size() == 1) return show_number(listed[0], type);
    if (listed.empty()) return show_number(low, type) + " to " + show_number(high, type);
    std::vector<std::string> values;
    values.reserve(listed.size());
    for (const Number value : listed) values.push_back(show_number(value, type));
    return fmt::format("one of {}", fmt::join(values, ", "));
}

std::string show_number(Number value, const CType& type) {
    if (is_real(type) && type.bits == 32) return fmt::to_string(static_cast<float>(value));
    if (is_real(type)) return fmt::to_string(static_cast<double>(value));
    return fmt::format("{}", static_cast<WideInteger>(value));
}

Scalar::Scalar(const CType& type, Domain domain, GenomeLayout& layout)
    : domain_(std::move(domain)), real_bits_(sbstlab::is_real(type) ? type.bits : 0) {
    std::ranges::sort(domain_.listed);
    domain_.listed.erase(std::ranges::unique(domain_.listed).begin(), domain_.listed.end());
    if (domain_.listed.empty() && domain_.low == domain_.high) domain_.listed = {domain_.low};
    if (!domain_.listed.empty()) {
        coding_ = Coding::listed;
        gene_ = layout.add_gene(domain_.listed.size() - 1);
    } else if (real_bits_ == 0) {
        gene_ = layout.add_gene(to_word(domain_.high - domain_.low));
    } else if (domain_.low == Domain::of(type).low && domain_.high == Domain::of(type).high) {
        coding_ = Coding::rank;
        gene_ = layout.add_gene(2 * largest_bits(real_bits_));
    } else {
        coding_ = Coding::grid;
        const int magnitude = std::ilogb(std::max(-domain_.low, domain_.high));
        const int digits = real_bits_ == 32 ? FLT_MANT_DIG : DBL_MANT_DIG;
        step_ = std::max(std::ldexp(1.0, magnitude + 1 - digits), DBL_TRUE_MIN);
        first_step_ = static_cast<std::int64_t>(std::ceil(domain_.low / step_));
        gene_ = layout.add_gene(static_cast<std::int64_t>(std::floor(domain_.high / step_)) -
                                first_step_);
        remainder_word_ = layout.add_passive_word();
    }
}

Number Scalar::from_rank(Word rank) const {
    const Word zero = largest_bits(real_bits_);
    const Word bits = rank >= zero ? rank - zero : zero - rank;
    const double size = real_bits_ == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                         : std::bit_cast<double>(bits);
    return rank >= zero ? size : -size;
}

Word Scalar::to_rank(Number value) const {
    const Word bits = real_bits_ == 32
                          ? std::bit_cast<std::uint32_t>(static_cast<float>(std::abs(value)))
                          : std::bit_cast<Word>(static_cast<double>(std::abs(value)));
    return value < 0 ? largest_bits(real_bits_) - bits : largest_bits(real_bits_) + bits;
}

Number Scalar::grid_point(Word gene) const {
    return static_cast<double>(first_step_ + static_cast<std::int64_t>(gene)) * step_;
}

Number Scalar::get(const Word* genome) const {
    const Word gene = gene_.get(genome);
    switch (coding_) {
        case Coding::offset:
            return domain_.low + gene;
        case Coding::listed:
            return domain_.listed[gene];
        case Coding::rank:
            return from_rank(gene);
        case Coding::grid:
            break;
    }
    const double sum =
        static_cast<double>(grid_point(gene)) + std::bit_cast<double>(genome[remainder_word_]);
    const Number value = domain_.nearest(sum);
    return real_bits_ == 32 ? static_cast<float>(value) : value;
}

void Scalar::set(Word* genome, Number value) const {
    switch (coding_) {
        case Coding::offset:
            return gene_.set(genome, to_word(value - domain_.low));
        case Coding::listed:
            return gene_.set(genome,
                             std::ranges::find(domain_.listed, value) - domain_.listed.begin());
        case Coding::rank:
            return gene_.set(genome, to_rank(value));
        case Coding::grid:
            break;
    }
    const Word gene =
        to_word(std::clamp<Number>(std::round(value / step_) - first_step_, 0, gene_.last));
    gene_.set(genome, gene);
    genome[remainder_word_] = std::bit_cast<Word>(static_cast<double>(value - grid_point(gene)));
}

void Scalar::approximate(Word* genome, Number value) const {
    if (std::isnan(value)) return;
    value = domain_.nearest(value);
    if (real_bits_ == 0) {
        value = std::rint(value);
    } else {
        value = real_bits_ == 32 ? static_cast<float>(value) : static_cast<double>(value);
    }
    set(genome, value);
}

std::string Scalar::literal(Number value) const {
    if (real_bits_ > 0) return fmt::format("{:a}", static_cast<double>(value));
    return fmt::format("{}{}ul", value < 0 ? "(long)" : "", to_word(value));
}

std::string Scalar::expression() const {
    return expression_at(fmt::to_string(gene_.word), fmt::to_string(gene_.shift));
}

std::string Scalar::expression_at(const std::string& word, const std::string& shift) const {
    std::string gene = fmt::format("(sbst_word({}) >> {} & {}ul)", word, shift, gene_.mask());
    if (gene_.last < gene_.mask()) gene = fmt::format("sbst_wrap({}, {}ul)", gene, gene_.last);
    switch (coding_) {
        case Coding::offset:
            return fmt::format("{}({}ul + {})", domain_.low < 0 ? "(long)" : "",
                               to_word(domain_.low), gene);
        case Coding::rank:
            return fmt::format("SBST_RANKED({}, {}, {}ul)",
                               real_bits_ == 32 ? "sbst_float" : "sbst_double", gene,
                               largest_bits(real_bits_));
        case Coding::grid:
            return fmt::format(
                "sbst_clamp(({}l + (long){}) * {:a} + sbst_double(sbst_word({})), {}, {})",
                first_step_, gene, step_, remainder_word_, literal(domain_.low),
                literal(domain_.high));
        case Coding::listed:
            break;
    }
    if (domain_.listed.size() == 1) return literal(domain_.listed[0]);
    std::string values;
    for (const Number value : domain_.listed) values += literal(value) + ", ";
    return fmt::format("({{ static const {} sbst_values[] = {{{}}}; sbst_values[{}]; }})",
                       real_bits_ > 0 ? "double" : "long", values, gene);
}

}  // namespace sbstlab
