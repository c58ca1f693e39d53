/* What a subject calls to say what it does. */
#include <float.h>

#include "probe/runtime.h"

RARE __attribute__((preserve_most)) static void record_coverage(uint32_t target) {
    /* Threads that share a generation race here; the lowest number wins, as it would alone. */
    __atomic_fetch_min(batch->covered_by + target, batch->first_number + execution,
                       __ATOMIC_RELAXED);
    batch->has_coverage = 1;
    sbst_open[target] = 0;
}

INLINED static inline void cover(uint32_t target) {
    if (UNLIKELY(sbst_open[target])) record_coverage(target);
}

INLINED static inline uint64_t lower(uint64_t a, uint64_t b) { return a < b ? a : b; }

INLINED static inline uint64_t bits_of(double real) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

INLINED static inline bool has_paths_with_loops(uint32_t condition) {
    return sbst_follows_paths && sbst_path_strides[2 * condition + 1] == 0;
}

INLINED static inline void approach(uint64_t outcome, uint64_t cell, double distance) {
    /* Inverted, so that the zeros of a step without a guide are the worst miss. */
    uint64_t miss = ~sbst_inverted_misses[outcome];
    if (sbst_follows_paths)
        miss = lower(miss, ~sbst_inverted_misses[2 * sbst_condition_count + cell]);
    /* Most rounds of a loop are no closer, and stop here without waiting for the one before. */
    if (has_paths_with_loops(outcome / 2) && miss >= closest_miss) return;
    closest_miss = lower(closest_miss, miss | bits_of(distance) >> SBST_DISTANCE_SHIFT);
}

/* Outside loops an outcome always leads the same number of cells ahead, which spares a load. */
INLINED static inline uint32_t next_row(uint32_t row, uint32_t cell, uint32_t condition,
                                        bool taken) {
    const uint32_t if_false = sbst_path_strides[2 * condition];
    const uint32_t if_true = sbst_path_strides[2 * condition + 1];
    return has_paths_with_loops(condition) ? sbst_path_table[cell]
                                           : row + (taken ? if_true : if_false);
}

INLINED static inline uint32_t fork_of(uint32_t row, uint32_t condition, uint32_t column) {
    return sbst_follows_paths ? sbst_path_table[row + SBST_ROW_FORK] + column : condition;
}

/* `column` is the condition's place in its function. Returns the next row of the path table. */
#define OBSERVE(distance, a, b)                                                           \
    const uint32_t outcome = 2 * condition + taken;                                       \
    const uint32_t cell = row + SBST_ROW_OUTCOMES + 2 * column + taken;                   \
    const uint8_t watched = sbst_watched[condition];                                      \
    if (UNLIKELY(watched)) {                                                              \
        if (!sbst_follows_paths) cover(outcome);                                          \
        if (sbst_is_detailed && (watched & SBST_WATCH_SURVEY))                            \
            survey_fork(fork_of(row, condition, column), taken, kind, distance, a, b);    \
        if ((sbst_follows_paths && !sbst_is_detailed) || (watched & SBST_WATCH_DISTANCE)) \
            approach(outcome, cell, distance);                                            \
    }                                                                                     \
    return sbst_follows_paths ? next_row(row, cell, condition, taken) : 0

/* How far a == b, or a < b, is from the outcome that it did not take. */
INLINED static inline double integer_distance(bool ordering, uint64_t a, uint64_t b) {
    const uint64_t gap = a < b ? b - a : a - b;
    return (double)__builtin_elementwise_add_sat(gap, (uint64_t)(ordering ? a >= b : a == b));
}

INLINED static inline double narrow_distance(bool ordering, int64_t difference) {
    const int64_t sign = difference >> 63;
    if (ordering) return (double)((difference ^ sign) + 1);
    return (double)((difference ^ sign) - sign + (difference == 0));
}

INLINED static inline double real_distance(bool ordering, double a, double b) {
    const double gap = __builtin_fabs(a - b);
    if (!(gap <= DBL_MAX)) return DBL_MAX;
    return gap > 0 ? gap : ordering ? DBL_MIN : 1;
}

INLINED uint32_t sbst_compare_integers(uint32_t row, uint32_t condition, uint32_t column,
                                       bool taken, uint32_t kind, uint64_t a, uint64_t b) {
    /* Flipping the top bits of signed operands keeps their order and distance. */
    const uint64_t flip = kind & SBST_SIGNED ? (uint64_t)1 << 63 : 0;
    OBSERVE(integer_distance(kind & SBST_ORDERING, a ^ flip, b ^ flip), a, b);
}

/* Operands of up to 32 bits, whose difference cannot overflow. */
INLINED uint32_t sbst_compare_narrow(uint32_t row, uint32_t condition, uint32_t column, bool taken,
                                     uint32_t kind, int64_t a, int64_t b) {
    OBSERVE(narrow_distance(kind & SBST_ORDERING, a - b), a, b);
}

INLINED uint32_t sbst_compare_reals(uint32_t row, uint32_t condition, uint32_t column, bool taken,
                                    uint32_t kind, double a, double b) {
    OBSERVE(real_distance(kind & SBST_ORDERING, a, b), bits_of(a), bits_of(b));
}

INLINED static inline void set_feature(uint32_t bit) {
    sbst_features[bit / 64] |= (uint64_t)1 << bit % 64;
}

INLINED void sbst_keyword(uint32_t bit) {
    if (sbst_is_detailed) set_feature(bit);
}

INLINED static inline void trace(int32_t event) {
    if (sbst_is_detailed && UNLIKELY(batch->trace_size < batch->trace_capacity)) {
        batch->trace[batch->trace_size++] = event;
    }
}

INLINED void sbst_enter(uint32_t function) {
    set_feature(function);
    trace((int32_t)function + 1);
}

INLINED void sbst_leave(uint32_t function, uint32_t row) {
    if (sbst_follows_paths) cover(sbst_path_table[row + SBST_ROW_TARGET]);
    trace(-(int32_t)function - 1);
}

INLINED void sbst_require(bool holds, uint32_t ending, uint32_t site) {
    if (UNLIKELY(!holds)) sbst_fail(ending, site);
}

INLINED static inline void take_steps(uint64_t count, uint32_t site) {
    sbst_require(!__builtin_sub_overflow(steps_left, count, &steps_left), SBST_STEP_LIMIT, site);
}

INLINED void sbst_step(uint32_t site) { take_steps(1, site); }

/* Without this, a short loop around a large memset would run for minutes. */
INLINED static inline void charge_for_bytes(uint64_t size, uint32_t site) {
    if (size >= 256) take_steps(size / 256, site);
}

/* In the sandbox a call may never return, so the place is published first. */
INLINED void sbst_at(uint32_t site) {
    call_site = site;
    if (sbst_is_sandboxed) ((volatile struct sbst_finding*)batch->findings)[execution].site = site;
}

INLINED uint64_t sbst_word(uint32_t index) { return genome[index]; }
