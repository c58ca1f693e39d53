/* What a whole program calls while a search watches. The probes are those of a function. */
#include <strings.h>

#include "probe/server/server.h"

const uint64_t sbst_follows_paths = 0, sbst_is_detailed = 1;
#define sbst_watched (SHARED->watched)
#define sbst_inverted_misses (SHARED->inverted_misses)
#define sbst_visit_places (SHARED->visit_places)
/* Coverage is read from SHARED->outcomes instead, so no target is ever open. */
#define sbst_open (SHARED->never_open)

#include "probe/survey.c"

#include "probe/probes.c"
#include "probe/texts.c"

static void start_observing(uint64_t place) {
    execution = place;
    batch = &SHARED->batch;
    closest_miss = UINT64_MAX;
    start_survey();
}

static void measure(uint32_t what, uint64_t a, uint64_t b) {
    const uint32_t outcome = what >> SBST_OUTCOME_SHIFT;
    const uint32_t kind = (uint8_t)what;
    if (kind & SBST_REAL) {
        double reals[2];
        __builtin_memcpy(reals, (uint64_t[]){a, b}, sizeof reals);
        sbst_compare_reals(0, outcome / 2, 0, outcome % 2, kind, reals[0], reals[1]);
    } else {
        sbst_compare_integers(0, outcome / 2, 0, outcome % 2, kind, a, b);
    }
}

/* Measures, and tells whether a survey of all operands has had enough of this outcome: its count is
 * full, and the condition has stopped getting closer. Hot loops would otherwise take most of a
 * large program's time. */
__attribute__((preserve_most, noinline)) static bool measure_to_end(uint32_t what, uint64_t a,
                                                                    uint64_t b) {
    const uint32_t outcome = what >> SBST_OUTCOME_SHIFT;
    const bool may_end = sbst_watched[outcome / 2] == SBST_WATCH_SURVEY && survey.comparisons > 0;
    const struct sbst_visit* const visit = may_end ? visit_of(outcome / 2) : NULL;
    const double closest = visit ? visit->distance : 0;
    measure(what, a, b);
    return visit && visit->taken[outcome % 2] == UINT8_MAX && visit->distance == closest;
}

/* It saves the registers itself, so that the code around a probe need not. */
__attribute__((preserve_most)) void sbst_observe(uint32_t what, uint64_t a, uint64_t b) {
    const uint32_t outcome = what >> SBST_OUTCOME_SHIFT;
    const bool is_watched = sbst_watched[outcome / 2];
    SHARED->outcomes[outcome] = is_watched ? 1 : 1 | SBST_SETTLED;
    if (is_watched && measure_to_end(what, a, b)) SHARED->outcomes[outcome] |= SBST_SETTLED;
}

__attribute__((preserve_most)) void sbst_observe_call(int32_t event) { trace(event); }

static size_t size_up_to(const char* text, size_t limit) {
    size_t size = 0;
    while (size < limit && text[size] != '\0') ++size;
    return size;
}

/* Long texts would make a comparison that ends at the first byte slow. */
enum { LONGEST_OBSERVED = 256 };

#define OBSERVE_TEXTS(a_size, b_size, fold_case)                      \
    if (SHARED->is_watching) {                                        \
        call_site = (uint32_t)(uintptr_t)__builtin_return_address(0); \
        compare(a, a_size, b, b_size, fold_case);                     \
    }
#define OBSERVE_STRINGS(limit, fold_case)                        \
    OBSERVE_TEXTS(size_up_to(a, lower(limit, LONGEST_OBSERVED)), \
                  size_up_to(b, lower(limit, LONGEST_OBSERVED)), fold_case)

int sbst_libc_strcmp(const char* a, const char* b) {
    OBSERVE_STRINGS(SIZE_MAX, false)
    return strcmp(a, b);
}

int sbst_libc_strcasecmp(const char* a, const char* b) {
    OBSERVE_STRINGS(SIZE_MAX, true)
    return strcasecmp(a, b);
}

int sbst_libc_strncmp(const char* a, const char* b, size_t size) {
    OBSERVE_STRINGS(size, false)
    return strncmp(a, b, size);
}

int sbst_libc_strncasecmp(const char* a, const char* b, size_t size) {
    OBSERVE_STRINGS(size, true)
    return strncasecmp(a, b, size);
}

int sbst_libc_memcmp(const void* a, const void* b, size_t size) {
    OBSERVE_TEXTS(lower(size, LONGEST_OBSERVED), lower(size, LONGEST_OBSERVED), false)
    return memcmp(a, b, size);
}
