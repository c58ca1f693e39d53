#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <iterator>
#include <utility>

#include "core/digest.hpp"

namespace sbstlab {

/// xoshiro256++ (Blackman and Vigna). The distributions are ours because those of the standard
/// library differ between implementations.
class Random {
public:
    explicit Random(Digest key) {
        const auto first = key.add(1).words();
        const auto second = key.add(2).words();
        state_ = {first[0], first[1], second[0], second[1]};
    }
    explicit Random(std::int64_t seed) : Random(Digest().add(seed)) {}

    std::uint64_t next() {
        auto& [a, b, c, d] = state_;
        const std::uint64_t result = std::rotl(a + d, 23) + a;
        const std::uint64_t shifted = b << 17;
        c ^= a;
        d ^= b;
        b ^= c;
        a ^= d;
        c ^= shifted;
        d = std::rotl(d, 45);
        return result;
    }

    /// Uniform in [0, bound), without bias (Lemire 2019). `bound` is positive.
    std::uint64_t below(std::uint64_t bound) {
        auto product = static_cast<unsigned __int128>(next()) * bound;
        if (static_cast<std::uint64_t>(product) < bound) [[unlikely]] {
            const std::uint64_t rejected = -bound % bound;
            while (static_cast<std::uint64_t>(product) < rejected) {
                product = static_cast<unsigned __int128>(next()) * bound;
            }
        }
        return static_cast<std::uint64_t>(product >> 64);
    }

    /// Uniform in [0, last].
    std::uint64_t up_to(std::uint64_t last) { return last + 1 == 0 ? next() : below(last + 1); }

    /// Uniform in [0, 1).
    double unit() { return static_cast<double>(static_cast<std::int64_t>(next() >> 11)) * 0x1p-53; }

    bool chance(double probability) { return unit() < probability; }

    template <class Range>
    void shuffle(Range&& range) {
        const auto first = std::begin(range);
        for (auto size = std::size(range); size > 1; --size) {
            std::swap(first[size - 1], first[below(size)]);
        }
    }

private:
    std::array<std::uint64_t, 4> state_{};
};

}  // namespace sbstlab
