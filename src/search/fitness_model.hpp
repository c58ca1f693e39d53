#pragma once

#include <optional>

#include "search/network.hpp"
#include "search/packed_genome.hpp"

namespace sbstlab {

/// Learns the fitness of genomes from the latest `capacity` of them. The network's inputs are the
/// genes that vary among those, each scaled to mean 0 and deviation 1.
class FitnessModel {
public:
    FitnessModel(const GenomeLayout& layout, std::size_t capacity, std::size_t hidden)
        : layout_(layout), capacity_(capacity), hidden_(hidden) {}

    void add(std::span<const Word> genomes, std::span<const double> fitness);
    void forget() { added_ = 0; }
    bool is_full() const { return added_ >= capacity_; }

    /// A new network on a full set of samples. False if all have the same fitness.
    bool train(std::int64_t epochs, Random& random);
    /// After a training that succeeded.
    void predict(std::span<const Word> genomes, std::span<double> fitness);

private:
    struct Scale {
        double mean = 0;
        double deviation = 0;

        /// Of these numbers, which it then scales.
        static Scale standardise(std::span<double> numbers);
    };

    void read_gene(const PackedGene& gene, std::span<const Word> genomes, double* row) const;

    const GenomeLayout& layout_;
    std::size_t capacity_;
    std::size_t hidden_;
    /// A ring.
    std::vector<Word> genomes_;
    std::vector<double> fitness_;
    std::size_t added_ = 0;

    std::vector<std::pair<PackedGene, Scale>> inputs_;
    Scale output_;
    SampleRows rows_;
    std::optional<Network> network_;
};

}  // namespace sbstlab
