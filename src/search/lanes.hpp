#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

/// Compiles a function for CPUs with and without AVX2. Both do the same operations on four lanes in
/// the same order, so they give the same bits. Clang refuses calls with vectors from a clone.
#ifdef __clang__
#define SBSTLAB_CLONED
#else
#define SBSTLAB_CLONED [[gnu::target_clones("avx2", "default")]]
#endif
/// The same for plain loops, which the compiler makes as wide as each CPU allows.
#define SBSTLAB_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]
/// Required of every function and lambda that takes or gives Lanes: clones pass them differently.
#define SBSTLAB_INLINE __attribute__((always_inline))

namespace sbstlab {

using Lanes = double __attribute__((vector_size(32)));
using LaneBits = std::uint64_t __attribute__((vector_size(32)));
inline constexpr std::size_t lane_count = 4;

/// One to four neighbouring places of an array.
struct Chunk {
    std::size_t first;
    std::size_t count;

    /// Lanes beyond `count` are 0.
    SBSTLAB_INLINE Lanes operator()(const double* array) const {
        const double* const at = array + first;
        if (count < lane_count)
            return Lanes{at[0], count > 1 ? at[1] : 0, count > 2 ? at[2] : 0, 0};
        Lanes lanes;
        std::memcpy(&lanes, at, sizeof lanes);
        return lanes;
    }

    SBSTLAB_INLINE void store(double* array, Lanes lanes) const {
        double* const at = array + first;
        if (count == lane_count) {
            std::memcpy(at, &lanes, sizeof lanes);
            return;
        }
        at[0] = lanes[0];
        if (count > 1) at[1] = lanes[1];
        if (count > 2) at[2] = lanes[2];
    }

    SBSTLAB_INLINE Lanes padded(Lanes lanes, double rest) const {
        if (count == lane_count) return lanes;
        return Lanes{lanes[0], count > 1 ? lanes[1] : rest, count > 2 ? lanes[2] : rest, rest};
    }
};

template <class Visit>
SBSTLAB_INLINE inline void for_each_chunk(std::size_t size, const Visit& visit) {
    std::size_t first = 0;
    for (; first + lane_count <= size; first += lane_count) visit(Chunk{first, lane_count});
    if (first < size) visit(Chunk{first, size % lane_count});
}

SBSTLAB_INLINE inline double total(Lanes x) { return (x[0] + x[2]) + (x[1] + x[3]); }

/// `terms` gives the Lanes of a Chunk.
template <class Terms>
SBSTLAB_INLINE inline double sum_of(std::size_t size, const Terms& terms) {
    Lanes sum{};
    for_each_chunk(size, [&](Chunk at) SBSTLAB_INLINE { sum += at.padded(terms(at), 0); });
    return total(sum);
}

template <class Factors>
SBSTLAB_INLINE inline double product_of(std::size_t size, const Factors& factors) {
    Lanes product{1, 1, 1, 1};
    for_each_chunk(size, [&](Chunk at) SBSTLAB_INLINE { product *= at.padded(factors(at), 1); });
    return (product[0] * product[2]) * (product[1] * product[3]);
}

SBSTLAB_INLINE inline Lanes squared(Lanes x) { return x * x; }

SBSTLAB_INLINE inline Lanes magnitude(Lanes x) {
    return __builtin_bit_cast(Lanes, __builtin_bit_cast(LaneBits, x) & (~std::uint64_t{0} >> 1));
}

SBSTLAB_INLINE inline Lanes clamped(Lanes x, Lanes low, Lanes high) {
    const Lanes raised = x < low ? low : x;
    return high < raised ? high : raised;
}

SBSTLAB_INLINE inline double dot(const double* a, const double* b, std::size_t size) {
    return sum_of(size, [&](Chunk at) SBSTLAB_INLINE { return at(a) * at(b); });
}

/// to += factor * from
SBSTLAB_INLINE inline void add_scaled(double* to, double factor, const double* from,
                                      std::size_t size) {
    for_each_chunk(size,
                   [&](Chunk at) SBSTLAB_INLINE { at.store(to, at(to) + factor * at(from)); });
}

}  // namespace sbstlab
