#include "search/packed_genome.hpp"

#include <algorithm>

namespace sbstlab {

PackedGene GenomeLayout::add_gene(Word last) {
    if (last == 0) return {};
    const std::uint32_t bits = std::bit_width(last);
    if (used_bits_ + bits > 64) {
        ++width_;
        used_bits_ = 0;
    }
    genes_.push_back({width_ - 1, used_bits_, last});
    used_bits_ += bits;
    return genes_.back();
}

std::uint32_t GenomeLayout::add_passive_word() {
    used_bits_ = 64;
    return width_++;
}

void GenomeLayout::randomise(std::span<Word> genomes, Random& random) const {
    std::ranges::fill(genomes, 0);
    Random local = random;
    for (const PackedGene gene : genes_) {
        const auto fill = [&, width = width_](const auto& draw) {
            for (std::size_t at = gene.word; at < genomes.size(); at += width)
                genomes[at] |= draw() << gene.shift;
        };
        if (gene.last == gene.mask()) {
            // What up_to gives too, without its multiplication.
            fill([&, spare = 64 - gene.bits()] { return local.next() >> spare; });
        } else {
            fill([&] { return local.below(gene.last + 1); });
        }
    }
    random = local;
}

bool GenomeLayout::advance(Word* genome) const {
    for (const PackedGene& gene : genes_) {
        const Word number = gene.get(genome);
        gene.set(genome, number < gene.last ? number + 1 : 0);
        if (number < gene.last) return true;
    }
    return false;
}

double GenomeLayout::genome_count() const {
    double count = 1;
    for (const PackedGene& gene : genes_) count *= static_cast<double>(gene.last) + 1;
    return count;
}

PackedVariation::PackedVariation(const GenomeLayout& layout, const VariationOptions& options,
                                 double mutation_rate)
    : layout_(layout), options_(options), mutation_rate_(mutation_rate) {
    const bool binary = options.encoding == VariationOptions::Encoding::binary;
    for (const PackedGene& gene : layout.genes()) {
        if (!binary) sites_.push_back({gene.word, gene.mask() << gene.shift});
        for (int bit = 0; binary && bit < gene.bits(); ++bit) {
            sites_.push_back({gene.word, Word{1} << (gene.shift + bit)});
        }
    }
    if (options.crossover != VariationOptions::Crossover::uniform) {
        cuts_ = options.crossover == VariationOptions::Crossover::single_point
                    ? 1
                    : options.crossover_points;
    }
    flips_one_bit_ = binary && !sites_.empty() &&
                     options.mutation_per == VariationOptions::MutationPer::individual;
}

double PackedVariation::individual_rate() const {
    return options_.mutation_per == VariationOptions::MutationPer::individual ? mutation_rate_ : 1;
}

Random PackedVariation::cross_uniformly(Word* first, Word* second, Random random) const {
    if (options_.encoding == VariationOptions::Encoding::binary) {
        std::size_t done = layout_.width();
        for (const PackedGene& gene : layout_.genes()) {
            if (gene.word != done) swap_bits(first[gene.word], second[gene.word], random.next());
            done = gene.word;
        }
        return random;
    }
    for (const Site& site : sites_) {
        swap_bits(first[site.word], second[site.word], site.bits & -(random.next() & 1));
    }
    return random;
}

Random PackedVariation::mutate_otherwise(Word* genome, Random random) const {
    const auto& genes = layout_.genes();
    const auto flip = [&](const PackedGene& gene, Word bit) {
        genome[gene.word] ^= Word{1} << (gene.shift + bit);
    };
    const auto change = [&](const PackedGene& gene) {
        if (options_.encoding == VariationOptions::Encoding::binary) {
            flip(gene, random.below(gene.bits()));
        } else {
            gene.set(genome, random.up_to(gene.last));
        }
    };
    if (options_.mutation_per == VariationOptions::MutationPer::individual) {
        if (!genes.empty()) change(genes[random.below(genes.size())]);
        return random;
    }
    for (const PackedGene& gene : genes) {
        if (options_.mutation_per == VariationOptions::MutationPer::gene) {
            if (random.chance(mutation_rate_)) change(gene);
            continue;
        }
        for (int bit = 0; bit < gene.bits(); ++bit) {
            if (random.chance(mutation_rate_)) flip(gene, bit);
        }
    }
    return random;
}

}  // namespace sbstlab
