#include "generation/influence_fitness.hpp"

#include <algorithm>

namespace sbstlab::generation {
namespace {

constexpr int every_function = -1;

}  // namespace

InfluenceFitness::InfluenceFitness(const Description& description,
                                   std::vector<FunctionInfluence> influences,
                                   const InfluenceFitnessOptions& options)
    : description_(description),
      influences_(std::move(influences)),
      options_(options),
      feature_bytes_(description.feature_words() * sizeof(std::uint64_t)) {}

void InfluenceFitness::tabulate(int only_function) {
    const bool by_keywords = options_.ftr == InfluenceFitnessOptions::Ftr::function;
    const double ftr_weight = by_keywords ? options_.influence.ftr_weight() : 0;
    std::vector<Sum> of_bits(feature_bytes_ * 8);
    std::size_t keyword = description_.first_keyword_bit();
    for (int function = 0; function < std::ssize(influences_); ++function) {
        const std::size_t keywords = description_.functions[function].keywords.size();
        if (only_function == every_function || only_function == function) {
            // Equation 5. A function without keywords is traversed whole once it is entered.
            of_bits[function] = {influences_[function].fixed + (keywords == 0 ? ftr_weight : 0), 1};
            for (std::size_t i = 0; i < keywords; ++i)
                of_bits[keyword + i].influence = ftr_weight / static_cast<double>(keywords);
        }
        keyword += keywords;
    }
    tables_.clear();
    for (std::size_t byte = 0; byte < feature_bytes_; ++byte) {
        const std::span bits = std::span(of_bits).subspan(byte * 8, 8);
        if (std::ranges::all_of(bits,
                                [](const Sum& bit) { return bit.influence + bit.functions == 0; }))
            continue;
        auto& sums = tables_.emplace_back(ByteTable{byte}).sums;
        for (std::size_t bit = 0, known = 1; bit < 8; ++bit, known *= 2) {
            for (std::size_t lower = 0; lower < known; ++lower) {
                sums[known + lower] = {sums[lower].influence + bits[bit].influence,
                                       sums[lower].functions + bits[bit].functions};
            }
        }
    }
    tabulated_for_ = only_function;
}

void InfluenceFitness::score(std::span<const std::uint64_t> features, int target_function,
                             std::span<double> fitness) {
    using Aggregate = InfluenceFitnessOptions::Aggregate;
    const int only_function =
        options_.aggregate == Aggregate::target ? target_function : every_function;
    if (tabulated_for_ != only_function) tabulate(only_function);

    sums_.assign(fitness.size(), {});
    const std::size_t stride = feature_bytes_;
    for (const ByteTable& table : tables_) {
        const std::byte* byte = std::as_bytes(features).data() + table.byte;
        for (std::size_t i = 0; i < fitness.size(); ++i) {
            const Sum& part = table.sums[std::to_integer<std::size_t>(byte[i * stride])];
            sums_[i] = {sums_[i].influence + part.influence, sums_[i].functions + part.functions};
        }
    }
    const double share_weight =
        options_.ftr == InfluenceFitnessOptions::Ftr::path ? options_.influence.ftr_weight() : 0;
    // The way to a target starts before its function does, so the share counts even if that is not
    // entered.
    const bool once = options_.aggregate == Aggregate::target;
    for (std::size_t i = 0; i < fitness.size(); ++i) {
        fitness[i] =
            sums_[i].influence + share_weight * fitness[i] * (once ? 1 : sums_[i].functions);
    }
    for (std::size_t i = 0; options_.aggregate == Aggregate::mean && i < fitness.size(); ++i) {
        fitness[i] /= std::max(sums_[i].functions, 1.0);
    }
}

}  // namespace sbstlab::generation
