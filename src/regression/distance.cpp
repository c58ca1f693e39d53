#include "regression/distance.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <unordered_map>

#include "regression/instructions.hpp"
#include "regression/levenshtein.hpp"

namespace sbstlab::suites {
namespace {

/// Their pairs take 144 MB.
constexpr std::size_t most_remembered_texts = 12'000;

template <class Bytes, class Difference>
std::uint32_t sum_over(const Bytes& a, const Bytes& b, const Difference& difference) {
    decltype(difference(0, 0)) sum = 0;
#pragma GCC unroll 1
    for (std::size_t i = 0; i < a.size(); ++i) sum += difference(a[i], b[i]);
    return sum;
}

/// A vector's count fits a byte, which spares widening it.
constexpr auto bytes_differ = [](std::uint8_t a, std::uint8_t b) -> std::uint8_t {
    return a != b ? 1 : 0;
};
constexpr auto bytes_apart = [](std::uint8_t a, std::uint8_t b) { return std::abs(a - b); };

}  // namespace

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

Texts::Texts(const std::vector<std::string>& inputs, TextDistance distance) : distance_(distance) {
    std::unordered_map<std::string_view, std::uint32_t> numbers;
    for (const std::string& input : inputs) {
        const auto [entry, fresh] = numbers.try_emplace(input, texts_.size());
        if (fresh) texts_.push_back(input);
        text_of_.push_back(entry->second);
    }
    if (distance != TextDistance::edit) {
        for (const std::string& text : texts_) {
            padded_.resize(padded_.size() + text.size() / sizeof(Bytes) + 1);
            std::memcpy(&padded_[starts_.back()], text.data(), text.size());
            starts_.push_back(padded_.size());
        }
        return;
    }
    for (const std::string& text : texts_) {
        Bytes& counts = histograms_.emplace_back();
        for (const std::uint8_t byte : text) {
            std::uint8_t& count = counts[(byte + byte / 64 * 21) % 64];
            count = std::min(count + 1, 255);
        }
    }
    if (size() <= most_remembered_texts) known_ = decltype(known_)(size() * (size() + 1) / 2);
}

/// Stops counting at `bound`.
template <class Difference>
std::uint32_t Texts::padded_distance(std::uint32_t a, std::uint32_t b, std::uint32_t bound,
                                     const Difference& difference) const {
    static constexpr Bytes zeros{};
    std::uint32_t sum = sum_over(padded_[starts_[a]], padded_[starts_[b]], difference);
    for (auto i = starts_[a] + 1, j = starts_[b] + 1;
         sum < bound && (i < starts_[a + 1] || j < starts_[b + 1]); ++i, ++j) {
        sum += sum_over(i < starts_[a + 1] ? padded_[i] : zeros,
                        j < starts_[b + 1] ? padded_[j] : zeros, difference);
    }
    return sum;
}

std::uint32_t Texts::edit_distance(std::uint32_t a, std::uint32_t b, std::uint32_t bound) const {
    // A substitution moves the histograms apart by at most 2, and so does an insertion together
    // with the lengths. That rules out most pairs.
    const std::uint32_t apart = sum_over(histograms_[a], histograms_[b], bytes_apart);
    if ((apart + 1) / 2 >= bound) return bound;
    const std::string& from = texts_[a];
    const std::string& to = texts_[b];
    if ((apart + std::abs(std::ssize(from) - std::ssize(to)) + 1) / 2 >= bound) return bound;

    const std::size_t later = std::max(a, b);
    auto* const known =
        known_.empty() ? nullptr : &known_[later * (later + 1) / 2 + std::min(a, b)];
    if (known != nullptr && known->load(std::memory_order_relaxed) != 0) {
        return known->load(std::memory_order_relaxed);
    }
    const std::uint32_t edits = levenshtein(from, to);
    if (known != nullptr && edits <= UINT16_MAX) known->store(edits, std::memory_order_relaxed);
    return edits;
}

std::uint32_t Texts::nearest(std::uint32_t text, std::span<const std::uint32_t> others,
                             std::uint32_t bound) const {
    const auto least = [&](const auto& distance_to) {
        return vectorised([&] {
            std::uint32_t best = bound;
            for (const std::uint32_t other : others)
                best = std::min(best, distance_to(other, best));
            return best;
        });
    };
    const auto least_padded = [&](const auto& difference) {
        return least([&](std::uint32_t other, std::uint32_t best) {
            return padded_distance(text, other, best, difference);
        });
    };
    if (distance_ == TextDistance::hamming) return least_padded(bytes_differ);
    if (distance_ == TextDistance::manhattan) return least_padded(bytes_apart);
    return least(
        [&](std::uint32_t other, std::uint32_t best) { return edit_distance(text, other, best); });
}

}  // namespace sbstlab::suites
