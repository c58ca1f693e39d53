/* Shared by the parts of the runtime, which are compiled as one unit and linked into a subject
 * before it is optimised. The instrumenter calls the functions that are not static. */
#pragma once

#define _GNU_SOURCE

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "probe/batch.h"

#define INLINED __attribute__((always_inline))
#define RARE __attribute__((noinline, cold))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define OF_THE_SUBJECT extern __attribute__((visibility("hidden")))

struct sbst_global {
    char* start;
    uint64_t size;
    uint64_t writable;
};

/* The instrumenter defines these, so the optimiser drops what a subject does not need. */
OF_THE_SUBJECT const uint64_t sbst_genome_words, sbst_condition_count, sbst_feature_words,
    sbst_function_words, sbst_slot_count, sbst_step_limit, sbst_heap_size, sbst_global_count,
    sbst_callable_count, sbst_follows_paths, sbst_is_detailed, sbst_is_sandboxed, sbst_has_setup,
    sbst_may_return_memory;
OF_THE_SUBJECT const uint32_t sbst_path_table[], sbst_path_strides[];
OF_THE_SUBJECT const struct sbst_global sbst_globals[];
OF_THE_SUBJECT void* const sbst_callables[];
OF_THE_SUBJECT uint8_t sbst_watched[], sbst_open[];
OF_THE_SUBJECT uint64_t sbst_features[], sbst_inverted_misses[];
OF_THE_SUBJECT uint32_t sbst_visit_places[];
OF_THE_SUBJECT char sbst_heap[];
OF_THE_SUBJECT void sbst_call_subject(void);

/* In the shadow, beside the values of sbst_access. */
enum { BLOCK_HEADER = 4 };
enum { STACK_SIZE = 8 << 20 };

/* Every thread runs its own copy of a subject, so these need no locks. */
static struct sbst_batch* batch;
static uint64_t execution;
static const uint64_t* genome;
static uint64_t closest_miss;
static uint64_t steps_left;
/* Of the library call in progress. */
static uint32_t call_site;

_Noreturn void sbst_fail(uint32_t ending, uint32_t site);
void sbst_note(uint32_t note);
void sbst_check(const void* start, uint64_t size, uint32_t access, uint32_t site);
void sbst_check_call(const void* function, uint32_t site);
uint64_t sbst_stack_mark(void);
void* sbst_push(uint64_t count, uint64_t element_size, uint64_t alignment, uint32_t site);
void sbst_pop(uint64_t mark);
static void charge_for_bytes(uint64_t size, uint32_t site);
static uint8_t* shadow_of(const void* address);
static bool is_foreign(const void* address);

static bool map_shadow(void);
static void unmap_shadow(void);
static void reset_object_stack(void);
static bool has_leaked(void);
static void reset_heap(void);
static void reset_libc(void);
static void* map_pages(size_t size);
