#include "regression/instructions.hpp"

#include <algorithm>
#include <atomic>

namespace sbstlab::suites {
namespace {

std::atomic<Instructions> instruction_limit = Instructions::avx512;

Instructions detect_instructions() {
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                      __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    const bool avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
                        __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512vpopcntdq");
    if (!avx2) return Instructions::baseline;
    return avx512 ? Instructions::avx512 : Instructions::avx2;
}

}  // namespace

Instructions usable_instructions() {
    static const Instructions present = detect_instructions();
    return std::min(present, instruction_limit.load(std::memory_order_relaxed));
}

void limit_instructions(Instructions most) { instruction_limit = most; }

}  // namespace sbstlab::suites
