#include "search/hamming_index.hpp"

#include <algorithm>

namespace sbstlab {

HammingIndex::HammingIndex(std::size_t width, std::size_t radius)
    : width_(width), masks_(radius + 1), heads_(1024, none) {
    for (std::size_t bit = 0; bit < 64; ++bit) masks_[bit % masks_.size()] |= Word{1} << bit;
}

std::size_t HammingIndex::bucket(const Word* genome, std::size_t bit_class) const {
    constexpr Word golden = 0x9e3779b97f4a7c15;
    Word hash = bit_class;
    for (std::size_t i = 0; i < width_; ++i) {
        // No word waits for the one before it.
        const Word mixed = (genome[i] & masks_[bit_class]) * (golden + 2 * i);
        hash += mixed ^ (mixed >> 32);
    }
    return (hash * golden) >> (std::countl_zero(heads_.size()) + 1);
}

bool HammingIndex::is_near(const Word* a, const Word* b) const {
    std::size_t differing = 0;
    for (std::size_t i = 0; i < width_; ++i) {
        for (Word bits = a[i] ^ b[i]; bits != 0; bits &= bits - 1) {
            if (++differing == masks_.size()) return false;
        }
    }
    return true;
}

void HammingIndex::link(std::size_t number) {
    for (std::size_t bit_class = 0; bit_class < masks_.size(); ++bit_class) {
        std::uint32_t& head = heads_[bucket(&genomes_[number * width_], bit_class)];
        next_.push_back(head);
        head = next_.size() - 1;
    }
}

void HammingIndex::add(const Word* genome) {
    genomes_.insert(genomes_.end(), genome, genome + width_);
    const std::size_t count = genomes_.size() / width_;
    if (8 * next_.size() < heads_.size()) return link(count - 1);
    heads_.assign(4 * heads_.size(), none);
    next_.clear();
    for (std::size_t number = 0; number < count; ++number) link(number);
}

bool HammingIndex::has_near(const Word* genome) const {
    for (std::size_t bit_class = 0; bit_class < masks_.size(); ++bit_class) {
        for (auto entry = heads_[bucket(genome, bit_class)]; entry != none; entry = next_[entry]) {
            if (is_near(genome, &genomes_[entry / masks_.size() * width_])) return true;
        }
    }
    return false;
}

void HammingIndex::clear() {
    genomes_.clear();
    next_.clear();
    std::ranges::fill(heads_, none);
}

}  // namespace sbstlab
