#include "regression/overlaps.hpp"

#include <algorithm>
#include <bit>

#include "regression/instructions.hpp"

namespace sbstlab::suites {

void Overlaps::count_shared(std::uint32_t row, std::span<const std::uint32_t> others) {
    const Lists& rows = matrix_.rows();
    if (!matrix_.dense()) {
        for (const std::uint32_t column : rows[row]) marked_[column] = 1;
        for (std::size_t i = 0; i < others.size(); ++i) {
            std::int32_t shared = 0;
            for (const std::uint32_t column : rows[others[i]]) shared += marked_[column];
            shared_[i] = shared;
        }
        for (const std::uint32_t column : rows[row]) marked_[column] = 0;
        return;
    }
    const auto own = matrix_.bits(row);
    for (std::size_t i = 0; i < others.size(); ++i) {
        const auto other = matrix_.bits(others[i]);
        std::uint64_t shared = 0;
        for (std::size_t word = 0; word < own.size(); ++word) {
            shared += std::popcount(own[word] & other[word]);
        }
        shared_[i] = static_cast<std::int32_t>(shared);
    }
}

std::span<const double> Overlaps::distances(std::uint32_t row,
                                            std::span<const std::uint32_t> others, bool jaccard) {
    const std::size_t count = others.size();
    shared_.resize(std::max(shared_.size(), count));
    sizes_.resize(shared_.size());
    distances_.resize(shared_.size());
    vectorised([&] {
        count_shared(row, others);
        const auto own = static_cast<std::int32_t>(matrix_.rows()[row].size());
        for (std::size_t i = 0; i < count; ++i) sizes_[i] = matrix_.rows()[others[i]].size();
        for (std::size_t i = 0; i < count; ++i) {
            const std::int32_t either = own + sizes_[i] - shared_[i];
            const std::int32_t whole = jaccard ? std::max(either, 1) : 1;
            distances_[i] = static_cast<double>(either - shared_[i]) / whole;
        }
    });
    return {distances_.data(), count};
}

}  // namespace sbstlab::suites
