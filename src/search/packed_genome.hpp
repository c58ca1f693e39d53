#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "core/parameter.hpp"
#include "core/random.hpp"

namespace sbstlab {

using Word = std::uint64_t;

/// A number from 0 to `last`, held in as few bits of one word as it needs.
struct PackedGene {
    std::uint32_t word = 0;
    std::uint32_t shift = 0;
    Word last = 0;

    int bits() const { return std::bit_width(last); }
    Word mask() const { return last == 0 ? 0 : ~Word{0} >> std::countl_zero(last); }

    /// Bit patterns above `last` wrap around, so that operators never need to repair a genome.
    Word get(const Word* genome) const {
        const Word pattern = (genome[word] >> shift) & mask();
        return pattern > last ? pattern - last - 1 : pattern;
    }
    void set(Word* genome, Word number) const {
        genome[word] = (genome[word] & ~(mask() << shift)) | (number << shift);
    }
};

/// Where the genes of a bit-string genome lie.
class GenomeLayout {
public:
    PackedGene add_gene(Word last);
    /// A word that starts as zero and that operators only copy.
    std::uint32_t add_passive_word();

    std::size_t width() const { return width_; }
    /// Those with more than one value.
    const std::vector<PackedGene>& genes() const { return genes_; }

    /// Gives every gene of every genome a uniform value.
    void randomise(std::span<Word> genomes, Random& random) const;
    /// Steps through all genomes, starting from zeros. False after the last.
    bool advance(Word* genome) const;
    double genome_count() const;

private:
    std::vector<PackedGene> genes_;
    std::uint32_t width_ = 1;
    std::uint32_t used_bits_ = 0;
};

struct VariationOptions {
    enum class Encoding { binary, value };
    enum class Crossover { multi_point, single_point, uniform };
    enum class MutationPer { individual, gene, bit };

    Encoding encoding = Encoding::binary;
    Crossover crossover = Crossover::multi_point;
    std::int64_t crossover_points = 2;
    MutationPer mutation_per = MutationPer::individual;

    void declare(Declaration& d) {
        d.choice(
            "encoding", encoding, {"binary", "value"},
            "binary cuts between bits and flips one; value cuts between genes and redraws one");
        d.choice("crossover", crossover, {"multi-point", "single-point", "uniform"},
                 "How two parents are mixed");
        d.integer("crossover_points", crossover_points, 2, 64, "Cuts of a multi-point crossover");
        d.choice("mutation_per", mutation_per, {"individual", "gene", "bit"},
                 "What mutation_rate is the chance for; bit always flips bits");
    }
};

/// Crossover and mutation of packed genomes. A site is what they treat as a unit: a bit or a gene.
class PackedVariation {
public:
    PackedVariation(const GenomeLayout& layout, const VariationOptions& options,
                    double mutation_rate);

    /// The chance with which `mutate` is to be called on an individual.
    double individual_rate() const;

    /// A `Width` other than 0 promises the genome's width, for speed.
    template <std::size_t Width = 0>
    void cross(Word* first, Word* second, Random& random) const {
        if (cuts_ == 0 || sites_.size() < 2) [[unlikely]] {
            random = cross_uniformly(first, second, random);
            return;
        }
        // Swapping all that lies before each cut leaves alternate stretches swapped.
        for (std::int64_t cut = 0; cut < cuts_; ++cut) {
            const Site& site = sites_[1 + random.below(sites_.size() - 1)];
            const std::size_t word = Width == 1 ? 0 : site.word;
            for (std::size_t w = 0; w < word; ++w) std::swap(first[w], second[w]);
            swap_bits(first[word], second[word], (site.bits - 1) & ~site.bits);
        }
    }

    void mutate(Word* genome, Random& random) const {
        if (flips_one_bit_) [[likely]] {
            const Site& site = sites_[random.below(sites_.size())];
            genome[site.word] ^= site.bits;
        } else {
            random = mutate_otherwise(genome, random);
        }
    }

private:
    struct Site {
        std::size_t word;
        Word bits;
    };

    static void swap_bits(Word& first, Word& second, Word bits) {
        const Word differing = (first ^ second) & bits;
        first ^= differing;
        second ^= differing;
    }
    // These take and return the generator, so that the caller's copy never leaves its registers.
    Random cross_uniformly(Word* first, Word* second, Random random) const;
    Random mutate_otherwise(Word* genome, Random random) const;

    const GenomeLayout& layout_;
    VariationOptions options_;
    double mutation_rate_;
    std::vector<Site> sites_;
    std::int64_t cuts_ = 0;
    bool flips_one_bit_ = false;
};

}  // namespace sbstlab
