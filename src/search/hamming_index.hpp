#pragma once

#include <vector>

#include "search/packed_genome.hpp"

namespace sbstlab {

/// A set of genomes that tells whether any differs from a given one in at most `radius` bits.
/// Two that do agree in one of radius + 1 classes of bits, so only those are compared.
class HammingIndex {
public:
    /// `radius` is below 64.
    HammingIndex(std::size_t width, std::size_t radius);

    void add(const Word* genome);
    bool has_near(const Word* genome) const;
    void clear();

private:
    /// The end of a chain.
    static constexpr std::uint32_t none = ~0U;

    std::size_t bucket(const Word* genome, std::size_t bit_class) const;
    bool is_near(const Word* a, const Word* b) const;
    void link(std::size_t number);

    std::size_t width_;
    /// Of each word, the bits in each class.
    std::vector<Word> masks_;
    std::vector<Word> genomes_;
    /// Chains of entries. Entry e is class e % masks_.size() of genome e / masks_.size().
    std::vector<std::uint32_t> heads_;
    std::vector<std::uint32_t> next_;
};

}  // namespace sbstlab
