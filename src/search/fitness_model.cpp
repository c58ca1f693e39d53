#include "search/fitness_model.hpp"

#include <algorithm>
#include <cmath>

#include "search/lanes.hpp"
#include "search/selection.hpp"

namespace sbstlab {

FitnessModel::Scale FitnessModel::Scale::standardise(std::span<double> numbers) {
    // Counted from one of them, so that equal numbers have no deviation at all.
    const double origin = numbers[0];
    for (double& number : numbers) number -= origin;
    const double mean = mean_of(numbers);
    for (double& number : numbers) number -= mean;
    const double deviation = std::sqrt(dot(numbers.data(), numbers.data(), numbers.size()) /
                                       static_cast<double>(numbers.size()));
    const double factor = deviation > 0 ? 1 / deviation : 0;
    for (double& number : numbers) number *= factor;
    return {origin + mean, deviation};
}

void FitnessModel::add(std::span<const Word> genomes, std::span<const double> fitness) {
    const std::size_t width = layout_.width();
    genomes_.resize(capacity_ * width);
    fitness_.resize(capacity_);
    for (std::size_t i = 0; i < fitness.size(); ++i) {
        const std::size_t place = added_++ % capacity_;
        std::copy_n(&genomes[i * width], width, &genomes_[place * width]);
        fitness_[place] = fitness[i];
    }
}

void FitnessModel::read_gene(const PackedGene& gene, std::span<const Word> genomes,
                             double* row) const {
    for (std::size_t at = 0; at < genomes.size(); at += layout_.width()) {
        *row++ = static_cast<double>(gene.get(&genomes[at]));
    }
}

bool FitnessModel::train(std::int64_t epochs, Random& random) {
    std::vector<double> wanted = fitness_;
    output_ = Scale::standardise(wanted);
    if (output_.deviation == 0) return false;
    inputs_.clear();
    rows_.resize(layout_.genes().size(), capacity_);
    for (const PackedGene& gene : layout_.genes()) {
        double* const row = rows_[inputs_.size()];
        read_gene(gene, genomes_, row);
        const Scale scale = Scale::standardise({row, capacity_});
        if (scale.deviation > 0) inputs_.emplace_back(gene, scale);
    }
    network_.emplace(inputs_.size(), hidden_, random).train(rows_, wanted, epochs);
    return true;
}

void FitnessModel::predict(std::span<const Word> genomes, std::span<double> fitness) {
    rows_.resize(inputs_.size(), fitness.size());
    double* row = rows_.cells.data();
    for (const auto& [gene, scale] : inputs_) {
        read_gene(gene, genomes, row);
        const double factor = 1 / scale.deviation;
        for (std::size_t i = 0; i < fitness.size(); ++i, ++row) *row = (*row - scale.mean) * factor;
    }
    std::ranges::transform(network_->predict(rows_), fitness.begin(), [&](double output) {
        return output_.mean + output * output_.deviation;
    });
}

}  // namespace sbstlab
