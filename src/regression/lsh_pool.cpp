#include "regression/lsh_pool.hpp"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <bitset>

#include "regression/instructions.hpp"

namespace sbstlab::suites {
namespace {

constexpr std::size_t most_findings = 1 << 14;

void flip_bit(std::vector<std::uint64_t>& bits, std::size_t position) {
    bits[position / 64] ^= std::uint64_t{1} << position % 64;
}

bool has_bit(const std::vector<std::uint64_t>& bits, std::size_t position) {
    return (bits[position / 64] >> position % 64 & 1) != 0;
}

}  // namespace

LshPool::LshPool(const Matrix& matrix, const Signatures& signatures, std::size_t bands, Order tests)
    : matrix_(matrix),
      signatures_(signatures),
      tests_(std::move(tests)),
      remaining_(tests_.size()),
      bands_(bands) {
    for (Band& band : bands_) band.bucket_of.reserve(tests_.size());
    for (std::size_t position = 0; position < tests_.size(); ++position) {
        for (std::size_t i = 0; i < bands; ++i) {
            Bucket& bucket = bands_[i].buckets[band_key(signature(position), i)];
            ++bucket.remaining;
            bands_[i].bucket_of.push_back(&bucket);
        }
    }
    index();
}

std::uint64_t LshPool::band_key(std::span<const std::uint32_t> signature, std::size_t band) const {
    const std::size_t rows = signature.size() / bands_.size();
    return rows == 1 ? signature[band] : XXH3_64bits(&signature[band * rows], 4 * rows);
}

void LshPool::index() {
    const std::size_t words = (tests_.size() + 64 * chunk - 1) / (64 * chunk) * chunk;
    alive_.assign(words, 0);
    candidates_.assign(words, 0);
    first_word_ = 0;
    for (std::size_t position = 0; position < tests_.size(); ++position) flip_bit(alive_, position);
    for (Band& band : bands_) {
        band.similar = nullptr;
        band.scratch.assign(words, 0);
        std::erase_if(band.buckets, [](const auto& entry) { return entry.second.remaining == 0; });
        for (auto& [key, bucket] : band.buckets) {
            bucket.positions.clear();
            bucket.bits.assign(2 * bucket.remaining < words ? 0 : words, 0);
        }
        for (std::uint32_t position = 0; Bucket* const bucket : band.bucket_of) {
            if (bucket->bits.empty()) {
                bucket->positions.push_back(position++);
            } else {
                flip_bit(bucket->bits, position++);
            }
        }
    }
    findings_.clear();
    similar_.assign(bands_.size(), nullptr);
    recall_findings();
}

void LshPool::drop_removed() {
    const auto compact = [&](auto& items) {
        std::size_t kept = 0;
        for (std::size_t position = 0; position < items.size(); ++position) {
            items[kept] = items[position];
            kept += has_bit(alive_, position) ? 1 : 0;
        }
        items.resize(kept);
    };
    compact(tests_);
    for (Band& band : bands_) compact(band.bucket_of);
    index();
}

void LshPool::recall_findings() {
    if (findings_.size() == most_findings) findings_.clear();
    found_ = &findings_[similar_];
}

void LshPool::Band::exclude(const Bucket* bucket) {
    if (bucket == similar) return;
    for (const Bucket* changing : {similar, bucket}) {
        if (changing == nullptr) continue;
        for (const std::uint32_t position : changing->positions) flip_bit(scratch, position);
    }
    similar = bucket;
}

void LshPool::compare_with(std::span<const std::uint32_t> chosen) {
    if (tests_.size() > 64 && 4 * remaining_ < 3 * tests_.size()) drop_removed();
    bool changed = false;
    for (std::size_t i = 0; i < bands_.size(); ++i) {
        auto& buckets = bands_[i].buckets;
        const auto found = chosen.empty() ? buckets.end() : buckets.find(band_key(chosen, i));
        bands_[i].exclude(found == buckets.end() ? nullptr : &found->second);
        changed |= std::exchange(similar_[i], bands_[i].similar) != bands_[i].similar;
    }
    if (!changed) return;
    // A small pool is scanned sooner than its findings are looked up.
    if (alive_.size() > 2 * chunk) {
        recall_findings();
    } else {
        *found_ = {};
    }
}

void LshPool::remove(std::size_t position) {
    flip_bit(alive_, position);
    --remaining_;
    for (Band& band : bands_) --band.bucket_of[position]->remaining;
    while (remaining_ > 0 &&
           std::all_of(&alive_[first_word_], &alive_[first_word_] + chunk, std::logical_not())) {
        first_word_ += chunk;
    }
}

bool LshPool::surely_no_candidate() const {
    return std::ranges::any_of(bands_, [&](const Band& band) {
        return band.similar != nullptr && band.similar->remaining == remaining_;
    });
}

std::size_t LshPool::fill_chunk(std::size_t first_word) {
    std::array<std::uint64_t, chunk> words{};
    std::copy_n(&alive_[first_word], chunk, words.begin());
    for (const Band& band : bands_) {
        if (band.similar == nullptr || band.similar->remaining == 0) continue;
        const std::uint64_t* const excluded = &band.excluded()[first_word];
        for (std::size_t i = 0; i < chunk; ++i) words[i] &= ~excluded[i];
    }
    std::ranges::copy(words, &candidates_[first_word]);
    std::size_t count = 0;
    for (const std::uint64_t word : words) count += std::popcount(word);
    return count;
}

std::optional<std::size_t> LshPool::next_candidate(std::size_t position) {
    if (surely_no_candidate()) return std::nullopt;
    if (position > found_->first) return scan_from(position);
    const auto first = scan_from(found_->first);
    found_->first = first.value_or(64 * alive_.size());
    return first;
}

std::optional<std::size_t> LshPool::scan_from(std::size_t position) {
    return vectorised([&]() -> std::optional<std::size_t> {
        const std::size_t from = position / 64;
        for (auto first = std::max(first_word_, from / chunk * chunk); first < alive_.size();
             first += chunk) {
            if (fill_chunk(first) == 0) continue;
            if (from >= first) candidates_[from] &= UINT64_MAX << position % 64;
            for (std::size_t word = std::max(first, from); word < first + chunk; ++word) {
                if (candidates_[word] != 0) return 64 * word + std::countr_zero(candidates_[word]);
            }
        }
        return std::nullopt;
    });
}

const std::vector<std::uint32_t>* LshPool::listed_candidates() {
    if (!found_->listed) return nullptr;
    std::erase_if(*found_->listed, [&](std::uint32_t at) { return !has_bit(alive_, at); });
    return &*found_->listed;
}

std::optional<std::size_t> LshPool::guess_candidate(Random& random) {
    if (surely_no_candidate()) return std::nullopt;
    // A list spares the checks and not the draws, so that it never changes what a seed gives.
    std::bitset<1 << 13> hopeful;
    const auto* const listed = listed_candidates();
    for (std::size_t i = 0; listed != nullptr && i < listed->size(); ++i)
        hopeful[(*listed)[i] % hopeful.size()] = true;
    // About as many guesses as cost a part of what counting does.
    for (std::size_t left = 4 * alive_.size() / chunk; left > 0; --left) {
        const std::size_t position = random.below(tests_.size());
        if (listed != nullptr && !hopeful[position % hopeful.size()]) continue;
        const auto excludes = [&](const Band& band) { return has_bit(band.excluded(), position); };
        if (has_bit(alive_, position) && std::ranges::none_of(bands_, excludes)) return position;
    }
    return std::nullopt;
}

std::size_t LshPool::count_candidates() {
    if (surely_no_candidate()) return 0;
    if (const auto* const listed = listed_candidates()) return listed->size();
    counts_before_chunk_.resize(alive_.size() / chunk);
    const std::size_t count = vectorised([&] {
        std::size_t so_far = 0;
        for (std::size_t i = 0; i < counts_before_chunk_.size(); ++i) {
            counts_before_chunk_[i] = so_far;
            so_far += fill_chunk(i * chunk);
        }
        return so_far;
    });
    if (count > alive_.size() / 32) return count;
    auto& listed = found_->listed.emplace();
    for (std::size_t word = 0; listed.size() < count; ++word) {
        for (std::uint64_t bits = candidates_[word]; bits != 0; bits &= bits - 1)
            listed.push_back(64 * word + std::countr_zero(bits));
    }
    return count;
}

std::size_t LshPool::nth_candidate(std::size_t n) const {
    if (found_->listed) return (*found_->listed)[n];
    const auto in_chunk = std::ranges::upper_bound(counts_before_chunk_, n) - 1;
    n -= *in_chunk;
    return vectorised([&] {
        std::size_t word = (in_chunk - counts_before_chunk_.begin()) * chunk;
        while (std::cmp_greater_equal(n, std::popcount(candidates_[word]))) {
            n -= std::popcount(candidates_[word++]);
        }
        std::uint64_t bits = candidates_[word];
        for (; n > 0; --n) bits &= bits - 1;
        return 64 * word + std::countr_zero(bits);
    });
}

}  // namespace sbstlab::suites
