/* What a subject calls to say what it does. */
#include <float.h>

#include "probe/runtime.h"

RARE __attribute__((preserve_most)) static void record_coverage(uint64_t* covered_by,
                                                                uint64_t number) {
    /* Threads that share a generation race here; the lowest number wins, as it would alone. */
    __atomic_fetch_min(covered_by, number, __ATOMIC_RELAXED);
    batch->has_coverage = 1;
}

INLINED static inline void cover(uint32_t target) {
    uint64_t* const covered_by = batch->covered_by + target;
    const uint64_t number = batch->first_number + execution;
    if (UNLIKELY(__atomic_load_n(covered_by, __ATOMIC_RELAXED) > number)) {
        record_coverage(covered_by, number);
    }
}

INLINED static inline uint64_t lower(uint64_t a, uint64_t b) { return a < b ? a : b; }

INLINED static inline void approach(uint32_t outcome, uint32_t row, uint32_t cell,
                                    double distance) {
    uint64_t bits;
    memcpy(&bits, &distance, sizeof bits);
    bits >>= SBST_DISTANCE_SHIFT;
    uint64_t miss = (uint64_t)batch->levels[outcome] << SBST_LEVEL_SHIFT | bits;
    if (sbst_follows_paths) {
        const uint32_t depth = sbst_path_table[row + SBST_ROW_DEPTH];
        if (depth < batch->way_length) {
            /* On the way, the level is the number of its outcomes still to take. Taking the right
             * one counts as the worst miss of the next. */
            const uint32_t difference = batch->way[depth] ^ cell;
            const uint64_t level = (batch->way_length - depth) << SBST_LEVEL_SHIFT;
            const uint64_t on_way = difference == 0 ? level - 1 : level | bits;
            miss = lower(miss, difference <= 1 ? on_way : miss);
        }
    }
    closest_miss = lower(closest_miss, miss);
}

/* `column` is the condition's place in its function. Returns the next row of the path table. */
#define OBSERVE(distance)                                                           \
    const uint32_t outcome = 2 * condition + taken;                                 \
    const uint32_t cell = row + SBST_ROW_OUTCOMES + 2 * column + taken;             \
    const uint8_t watched = sbst_watched[condition];                                \
    if (UNLIKELY(watched)) {                                                        \
        if (!sbst_follows_paths && (watched & SBST_WATCH_COVERAGE)) cover(outcome); \
        if (watched & SBST_WATCH_DISTANCE) approach(outcome, row, cell, distance);  \
    }                                                                               \
    return sbst_follows_paths ? sbst_path_table[cell] : 0

/* How far a == b, or a < b, is from the outcome that it did not take. */
INLINED static inline double integer_distance(bool ordering, uint64_t a, uint64_t b) {
    const uint64_t gap = a < b ? b - a : a - b;
    return (double)gap + (ordering ? a >= b : a == b);
}

INLINED static inline double real_distance(bool ordering, double a, double b) {
    const double gap = __builtin_fabs(a - b);
    if (!(gap <= DBL_MAX)) return DBL_MAX;
    return gap > 0 ? gap : ordering ? DBL_MIN : 1;
}

/* Signed operands arrive with their top bit flipped, which keeps their order and distance. */
INLINED uint32_t sbst_compare_integers(uint32_t row, uint32_t condition, uint32_t column,
                                       bool taken, bool ordering, uint64_t a, uint64_t b) {
    OBSERVE(integer_distance(ordering, a, b));
}

INLINED uint32_t sbst_compare_reals(uint32_t row, uint32_t condition, uint32_t column, bool taken,
                                    bool ordering, double a, double b) {
    OBSERVE(real_distance(ordering, a, b));
}

INLINED void sbst_feature(uint32_t bit) {
    if (sbst_is_detailed) sbst_features[bit / 64] |= (uint64_t)1 << bit % 64;
}

INLINED static inline void trace(int32_t event) {
    if (sbst_is_detailed && UNLIKELY(batch->trace_size < batch->trace_capacity)) {
        batch->trace[batch->trace_size++] = event;
    }
}

INLINED void sbst_enter(uint32_t function) {
    sbst_feature(function);
    trace((int32_t)function + 1);
}

INLINED void sbst_leave(uint32_t function, uint32_t row) {
    if (sbst_follows_paths) cover(sbst_path_table[row + SBST_ROW_TARGET]);
    trace(-(int32_t)function - 1);
}

INLINED void sbst_require(bool holds, uint32_t ending, uint32_t site) {
    if (UNLIKELY(!holds)) sbst_fail(ending, site);
}

INLINED void sbst_step(uint32_t site) { sbst_require(--steps_left >= 0, SBST_STEP_LIMIT, site); }

/* Without this, a short loop around a large memset would run for minutes. */
INLINED static inline void charge_for_bytes(uint64_t size, uint32_t site) {
    if (size < 256) return;
    steps_left -= (int64_t)(size / 256);
    sbst_require(steps_left >= 0, SBST_STEP_LIMIT, site);
}

/* In the sandbox a call may never return, so the place is published first. */
INLINED void sbst_at(uint32_t site) {
    call_site = site;
    if (sbst_is_sandboxed) ((volatile struct sbst_finding*)batch->findings)[execution].site = site;
}

/* The same rule as PackedGene::get. */
INLINED uint64_t sbst_gene(uint32_t word, uint32_t shift, uint64_t last) {
    const uint64_t mask = last == 0 ? 0 : ~(uint64_t)0 >> __builtin_clzll(last);
    const uint64_t pattern = genome[word] >> shift & mask;
    return last == mask ? pattern : lower(pattern, pattern - last - 1);
}
