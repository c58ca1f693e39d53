#pragma once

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

}  // namespace sbstlab::suites
