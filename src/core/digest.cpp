#include "core/digest.hpp"

#include <fmt/format.h>
#include <xxhash.h>

namespace sbstlab {

Digest& Digest::add(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return absorb(hash.low64, hash.high64);
}

Digest& Digest::add(std::int64_t number) { return absorb(static_cast<std::uint64_t>(number), 0); }

Digest& Digest::add(const Digest& other) { return absorb(other.words_[0], other.words_[1]); }

Digest& Digest::absorb(std::uint64_t low, std::uint64_t high) {
    const std::array block{words_[0], words_[1], low, high};
    const XXH128_hash_t hash = XXH3_128bits(block.data(), sizeof block);
    words_ = {hash.low64, hash.high64};
    return *this;
}

std::string Digest::hex() const { return fmt::format("{:016x}{:016x}", words_[0], words_[1]); }

}  // namespace sbstlab
