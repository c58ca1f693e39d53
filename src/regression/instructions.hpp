#pragma once

#include <emmintrin.h>

#include <array>
#include <bit>
#include <cstdint>

namespace sbstlab::suites {

enum class Instructions { baseline, avx2, avx512 };

/// The best that this CPU has, up to the limit.
Instructions usable_instructions();

/// For tests and benchmarks, which compare the levels.
void limit_instructions(Instructions most);

template <class Kernel>
[[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] auto run_with_avx2(const Kernel& kernel) {
    return kernel();
}

template <class Kernel>
[[gnu::target("avx512f,avx512bw,avx512vl,avx512dq,avx512vpopcntdq,bmi,bmi2,popcnt"),
  gnu::flatten]] auto
run_with_avx512(const Kernel& kernel) {
    return kernel();
}

/// Compiles `kernel`, with all that it calls, once for each level and runs the best. Compilers
/// never reorder floating-point sums, so each level gives the same result.
template <class Kernel>
auto vectorised(const Kernel& kernel) {
    const Instructions level = usable_instructions();
    if (level == Instructions::avx512) return run_with_avx512(kernel);
    if (level == Instructions::avx2) return run_with_avx2(kernel);
    return kernel();
}

inline constexpr std::size_t compared_at_once = 16;

/// A bit for each of the next `compared_at_once` keys that is at least `least`. Compilers cannot
/// gather comparisons into bits, so this uses SSE2, which every x86-64 CPU has.
template <class Key>
std::uint32_t at_least(const Key* keys, Key least) {
    alignas(16) std::array<std::int8_t, compared_at_once> flags{};
#pragma GCC unroll 1
    for (std::size_t i = 0; i < compared_at_once; ++i) flags[i] = keys[i] >= least ? -1 : 0;
    return _mm_movemask_epi8(std::bit_cast<__m128i>(flags));
}

}  // namespace sbstlab::suites
