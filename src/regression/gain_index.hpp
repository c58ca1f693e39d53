#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <boost/align/aligned_allocator.hpp>
#include <memory>
#include <numeric>

#include "regression/greedy.hpp"
#include "regression/instructions.hpp"

/// The two ways in which additional greedy keeps every row's gain current. Each indexes some
/// distinct rows, whose positions are called slots. cover() marks a row's columns as covered, and
/// for each that is new takes its weight, shifted left, off the keys of the slots that have it.
namespace sbstlab::suites::gains {

template <class Item>
using Aligned = std::vector<Item, boost::alignment::aligned_allocator<Item, 64>>;

/// Arrays by slot are padded to a multiple of this, so that vector loops need no remainder.
inline constexpr std::size_t lanes = compared_at_once;

inline std::size_t padded(std::size_t slots) { return (slots + lanes - 1) / lanes * lanes; }

/// For each run of 32 columns, the bits of all slots side by side.
class DenseIndex {
public:
    /// Building it takes about as long as this many rounds of picks.
    static constexpr double cost_in_rounds = 4;

    DenseIndex(const Greedy& greedy, std::span<const std::uint32_t> rows)
        : greedy_(greedy),
          stride_(padded(rows.size())),
          stripes_(stride_ * 2 * greedy.matrix.bits(0).size()) {
        const std::size_t stride = stride_;
        for (std::size_t slot = 0; slot < rows.size(); ++slot) {
            std::uint32_t* stripe = stripes_.data() + slot;
            for (const std::uint64_t word : greedy.matrix.bits(rows[slot])) {
                stripe[0] = static_cast<std::uint32_t>(word);
                stripe[stride] = static_cast<std::uint32_t>(word >> 32);
                stripe += 2 * stride;
            }
        }
    }

    template <class Key>
    void cover(std::uint32_t row, std::uint64_t* covered, Key* keys, int shift) const {
        const auto bits = greedy_.matrix.bits(row);
        for (std::size_t word = 0; word < bits.size(); ++word) {
            const std::uint64_t fresh = bits[word] & ~covered[word];
            if (fresh == 0) continue;
            covered[word] |= fresh;
            if (!greedy_.weights.empty()) {
                subtract_weights(64 * word, fresh, keys, shift);
            } else if (vectors_count_bits_) {
                subtract_counts(2 * word, fresh, keys, shift, count_by_instruction);
            } else {
                subtract_counts(2 * word, fresh, keys, shift, count_by_halving);
            }
        }
    }

private:
    static constexpr auto count_by_instruction = [](std::uint32_t a, std::uint32_t b) {
        return std::popcount(a) + std::popcount(b);
    };

    /// Before AVX-512 the instruction takes one word at a time, while these steps take many.
    static constexpr auto count_by_halving = [](std::uint32_t a, std::uint32_t b) {
        const auto in_nibbles = [](std::uint32_t bits) {
            bits -= bits >> 1 & 0x55555555;
            return (bits & 0x33333333) + (bits >> 2 & 0x33333333);
        };
        const std::uint32_t nibbles = in_nibbles(a) + in_nibbles(b);
        return ((nibbles & 0x0F0F0F0F) + (nibbles >> 4 & 0x0F0F0F0F)) * 0x01010101 >> 24;
    };

    template <class Key, class Count>
    void subtract_counts(std::size_t stripe, std::uint64_t fresh, Key* __restrict keys, int shift,
                         const Count& count) const {
        const std::size_t slots = stride_ / lanes * lanes;
        const std::uint32_t* const low = stripes_.data() + stripe * slots;
        const std::uint32_t* const high = low + slots;
        const auto low_mask = static_cast<std::uint32_t>(fresh);
        const auto high_mask = static_cast<std::uint32_t>(fresh >> 32);
        for (std::size_t slot = 0; slot < slots; ++slot) {
            const Key lost = count(low[slot] & low_mask, high[slot] & high_mask);
            keys[slot] -= lost << shift;
        }
    }

    template <class Key>
    void subtract_weights(std::size_t first_column, std::uint64_t fresh, Key* __restrict keys,
                          int shift) const {
        const std::size_t slots = stride_ / lanes * lanes;
        for (; fresh != 0; fresh &= fresh - 1) {
            const std::size_t column = first_column + std::countr_zero(fresh);
            const std::uint32_t* const stripe = stripes_.data() + column / 32 * slots;
            const std::uint32_t bit = 1U << column % 32;
            const auto lost = static_cast<Key>(greedy_.weights[column] << shift);
            for (std::size_t slot = 0; slot < slots; ++slot) {
                keys[slot] -= (stripe[slot] & bit) != 0 ? lost : 0;
            }
        }
    }

    const Greedy& greedy_;
    std::size_t stride_;
    Aligned<std::uint32_t> stripes_;
    bool vectors_count_bits_ = usable_instructions() == Instructions::avx512;
};

/// Reading a large index at random is a quarter quicker with them. The kernel may decline.
inline void ask_for_huge_pages(void* memory, std::size_t bytes) {
    constexpr std::size_t huge_page = 2 << 20;
    if (std::align(huge_page, huge_page, memory, bytes) != nullptr)
        madvise(memory, bytes, MADV_HUGEPAGE);
}

/// An inverted index. It is read from main memory once a round, so slots are kept as 16 bits
/// within their block, and the next columns are fetched ahead.
class SparseIndex {
public:
    static constexpr double cost_in_rounds = 6;

    SparseIndex(const Greedy& greedy, std::span<const std::uint32_t> rows) : greedy_(greedy) {
        for (std::size_t first = 0; first < rows.size(); first += block_size) {
            add_block(rows.subspan(first, std::min(block_size, rows.size() - first)));
        }
    }

    template <class Key>
    void cover(std::uint32_t row, std::uint64_t* covered, Key* keys, int shift) {
        const auto columns = greedy_.matrix.rows()[row];
        fresh_.resize(columns.size());
        std::size_t count = 0;
        for (const std::uint32_t column : columns) {
            fresh_[count] = column;
            count += ~covered[column / 64] >> column % 64 & 1;
            covered[column / 64] |= std::uint64_t{1} << column % 64;
        }
        fresh_.resize(count);
        for (std::size_t i = 0; i < blocks_.size(); ++i)
            subtract(blocks_[i], keys + i * block_size, shift);
    }

private:
    static constexpr std::size_t block_size = 1 << 16;
    static constexpr std::size_t lookahead = 2;

    struct Block {
        std::vector<std::size_t> starts;
        std::vector<std::uint16_t> slots;

        std::span<const std::uint16_t> operator[](std::uint32_t column) const {
            return {slots.data() + starts[column], slots.data() + starts[column + 1]};
        }
    };

    [[gnu::noinline]] void add_block(std::span<const std::uint32_t> rows) {
        const Lists& all = greedy_.matrix.rows();
        auto& [starts, slots] = blocks_.emplace_back();
        starts.resize(greedy_.matrix.columns() + 2);
        for (const std::uint32_t row : rows) {
            for (const std::uint32_t column : all[row]) ++starts[column + 2];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        slots.reserve(starts.back());
        ask_for_huge_pages(slots.data(), 2 * starts.back());
        slots.resize(starts.back());
        for (std::size_t slot = 0; slot < rows.size(); ++slot) {
            for (const std::uint32_t column : all[rows[slot]]) slots[starts[column + 1]++] = slot;
        }
    }

    template <class Key>
    void subtract(const Block& block, Key* keys, int shift) {
        lists_.resize(fresh_.size() + lookahead);
        for (std::size_t i = 0; i < lists_.size(); ++i)
            lists_[i] = block[fresh_[std::min(i, fresh_.size() - 1)]];
        for (std::size_t i = 0; i < fresh_.size(); ++i) {
            const auto lost = static_cast<Key>(
                (greedy_.weights.empty() ? 1 : greedy_.weights[fresh_[i]]) << shift);
            const auto slots = lists_[i];
            const std::uint16_t* const ahead = lists_[i + lookahead].data();
            std::size_t at = 0;
            for (; at + 8 <= slots.size(); at += 8) {
                __builtin_prefetch(ahead + at);
#pragma GCC unroll 8
                for (std::size_t k = 0; k < 8; ++k) keys[slots[at + k]] -= lost;
            }
            __builtin_prefetch(ahead + at + 16);
            for (; at < slots.size(); ++at) keys[slots[at]] -= lost;
        }
    }

    const Greedy& greedy_;
    std::vector<Block> blocks_;
    std::vector<std::uint32_t> fresh_;
    std::vector<std::span<const std::uint16_t>> lists_;
};

}  // namespace sbstlab::suites::gains
