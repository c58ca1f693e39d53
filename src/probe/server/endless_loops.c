/* Ends an execution that is back in a state that it was in before, and so would only run into its
 * step limit. Steps are handed out in slices. Between two they go one by one, which gives the
 * program's own counter the same value in each round. */
#include <unistd.h>

#include "probe/server/server.h"

enum { LARGEST_STATE = 4 << 20, DEEPEST_WATCHED_STACK = 256 << 10, WATCHED_DESCRIPTORS = 8 };

/* This lies outside the program's memory. */
struct loop_watch {
    int64_t reserve;
    int64_t slice;
    /* Of the single steps after this slice. */
    int64_t steps;
    size_t stack_size;
    bool knows_rest;
    uint64_t stack[DEEPEST_WATCHED_STACK / sizeof(uint64_t)];
    uint64_t rest[LARGEST_STATE / sizeof(uint64_t)];
};

static void start_watching(int64_t step_limit, int64_t first_slice) {
    struct loop_watch* const watch = server->loop_watch;
    watch->slice = SHARED->steps_left = first_slice < step_limit ? first_slice : step_limit;
    watch->reserve = step_limit - watch->slice;
    watch->steps = 0;
}

static bool equal_words(const uint64_t* a, const uint64_t* b, size_t size) {
    for (size_t i = 0; i < size / sizeof *a; ++i) {
        if (a[i] != b[i]) return false;
    }
    return true;
}

/* Keeps all of the state but the stack, or compares it. False if it differs, or is not all known.
 */
static bool match_rest(struct loop_watch* watch) {
    const struct changes* const changes = &server->changes;
    if (changes->is_lasting || changes->mapped_bytes != 0 || SHARED->result.used_files)
        return false;
    int64_t offsets[WATCHED_DESCRIPTORS];
    for (int i = 0; i < WATCHED_DESCRIPTORS; ++i) {
        offsets[i] = SYSTEM(lseek, i, 0, SEEK_CUR);
        if (offsets[i] == -ESPIPE) return false;
    }
    const struct region more[] = {{(char*)offsets, sizeof offsets},
                                  {server->heap, changes->heap_end - server->heap}};
    size_t used = 0;
    for (size_t i = 0; i < COUNT(more) + server->region_count; ++i) {
        const struct region part = i < COUNT(more) ? more[i] : server->regions[i - COUNT(more)];
        if (part.size > LARGEST_STATE - used) return false;
        uint64_t* const kept = watch->rest + used / sizeof *kept;
        if (!watch->knows_rest) {
            copy_bytes(kept, part.start, part.size);
        } else if (!equal_words(kept, (const uint64_t*)part.start, part.size)) {
            return false;
        }
        used += part.size;
    }
    return true;
}

enum loop_verdict { UNDECIDED, MAY_END, ENDLESS };

/* Brent's cycle detection on the stack, which holds the registers too. Only a state whose stack
 * recurs is worth the look at all memory. */
static enum loop_verdict judge_step(struct loop_watch* watch, const uint64_t* top) {
    const size_t size = server->stack + STACK_SIZE - PAGE - (const char*)top;
    if (watch->steps++ == 0) watch->stack_size = watch->knows_rest = 0;
    if (size > DEEPEST_WATCHED_STACK || watch->steps > watch->slice / 4) return MAY_END;
    if (size == watch->stack_size && equal_words(watch->stack, top, size)) {
        if (!match_rest(watch)) return MAY_END;
        if (watch->knows_rest) return ENDLESS;
        watch->knows_rest = true;
    } else if (!watch->knows_rest && (watch->steps & (watch->steps - 1)) == 0) {
        copy_bytes(watch->stack, top, watch->stack_size = size);
    }
    return UNDECIDED;
}

/* 0 if there are none, or more would be of no use. The caller has pushed all registers. */
__attribute__((noinline)) static int64_t more_steps(void) {
    struct loop_watch* const watch = server->loop_watch;
    if (watch->reserve == 0) return 0;
    int64_t given = 1;
    switch (judge_step(watch, __builtin_frame_address(0))) {
        case ENDLESS:
            return watch->reserve = 0;
        case MAY_END:
            watch->steps = 0;
            watch->slice *= 2;
            given = watch->slice < watch->reserve ? watch->slice : watch->reserve;
            break;
        case UNDECIDED:
            break;
    }
    watch->reserve -= given;
    return given;
}
