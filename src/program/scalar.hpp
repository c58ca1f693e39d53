#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "instrument/description.hpp"
#include "search/packed_genome.hpp"

namespace sbstlab {

/// Holds every 64-bit integer and every double exactly.
using Number = long double;

/// The values that a scalar input may take: a range, or only those listed.
struct Domain {
    Number low = 0;
    Number high = 0;
    std::vector<Number> listed;

    /// The whole of a type: its enumerators if it has any, and no infinities.
    static Domain of(const CType& type);
    /// Reads a number, an enumerator, true or false, or a character, which may be in quotes.
    static std::optional<Number> parse(std::string_view text, const CType& type);

    bool operator==(const Domain&) const = default;
    Number nearest(Number value) const;
    std::string describe(const CType& type) const;
};

/// The shortest digits that read back exactly.
std::string show_number(Number value, const CType& type);

/// One number of an input, and where it lies in a genome.
class Scalar {
public:
    Scalar() = default;
    Scalar(const CType& type, Domain domain, GenomeLayout& layout);

    const Domain& domain() const { return domain_; }

    Number get(const Word* genome) const;
    /// `value` is in the domain.
    void set(Word* genome, Number value) const;
    /// Sets the nearest value that it can have.
    void approximate(Word* genome, Number value) const;
    /// Higher genes stand for higher values.
    const PackedGene& gene() const { return gene_; }
    bool is_real() const { return real_bits_ > 0; }
    /// The same as `get`, in C.
    std::string expression() const;
    /// For a like integer whose gene lies where these expressions say.
    std::string expression_at(const std::string& word, const std::string& shift) const;

private:
    enum class Coding {
        offset,
        listed,
        /// A bounded real: even steps, so that a bit's weight is as in an integer. A passive word
        /// holds what a given value has beyond its step, so that old tests replay exactly.
        grid,
        /// Any real: its rank among all of its type, so that every magnitude is as likely.
        rank,
    };

    Number from_rank(Word rank) const;
    Word to_rank(Number value) const;
    Number grid_point(Word gene) const;
    std::string literal(Number value) const;

    Domain domain_{0, 0};
    Coding coding_ = Coding::offset;
    int real_bits_ = 0;
    PackedGene gene_;
    std::int64_t first_step_ = 0;
    double step_ = 0;
    std::uint32_t remainder_word_ = 0;
};

/// The C helpers that Scalar::expression uses. Whoever runs them defines sbst_word, which gives a
/// word of the genome.
extern const char* const scalar_helpers;

}  // namespace sbstlab
