/* Decides which addresses a subject may touch. All its objects lie inside its own library, and one
 * shadow byte for each byte of the library says whether that byte belongs to a live object. */
#include <sys/mman.h>

#include "probe/runtime.h"

/* The linker's names for both ends of the library */
OF_THE_SUBJECT char __ehdr_start[], _end[];

enum { SMALL_ACCESS = 16, NULL_PAGES = 1 << 16 };

static uint8_t* shadow;
/* Holds the locals that are reached through pointers, away from return addresses. */
static _Alignas(64) char object_stack[STACK_SIZE];
static uint64_t object_stack_used;

INLINED static inline uint64_t library_size(void) { return (uint64_t)(_end - __ehdr_start); }

INLINED static inline uint64_t offset_of(const void* address) {
    return (uintptr_t)address - (uintptr_t)__ehdr_start;
}

INLINED static inline uint8_t* shadow_of(const void* address) {
    return shadow + offset_of(address);
}

INLINED static inline bool is_foreign(const void* address) {
    return offset_of(address) >= library_size();
}

static void* map_pages(size_t size) {
    void* const pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) return NULL;
    /* Most subjects touch a page or two of each large area. */
    madvise(pages, size, MADV_NOHUGEPAGE);
    return pages;
}

static bool map_shadow(void) {
    madvise(__ehdr_start, library_size(), MADV_NOHUGEPAGE);
    shadow = map_pages(library_size() + SMALL_ACCESS);
    for (uint64_t i = 0; shadow != NULL && i < sbst_global_count; ++i) {
        const struct sbst_global* const global = &sbst_globals[i];
        memset(shadow_of(global->start), SBST_READABLE | (global->writable ? SBST_WRITABLE : 0),
               global->size);
    }
    return shadow != NULL;
}

static void unmap_shadow(void) { munmap(shadow, library_size() + SMALL_ACCESS); }

/* Memory of the C library is unknown here. Only a sandboxed subject has any, and there a wrong
 * address harms nobody else. */
RARE __attribute__((preserve_most)) static void check_foreign(const void* start, uint32_t access,
                                                              uint32_t site) {
    sbst_require(sbst_is_sandboxed && is_foreign(start) && (uintptr_t)start >= NULL_PAGES,
                 access == SBST_READABLE ? SBST_BAD_READ : SBST_BAD_WRITE, site);
    sbst_at(site);
}

__attribute__((noinline)) static bool allows_range(const void* start, uint64_t size,
                                                   uint32_t access) {
    if (size == 0) return true;
    if (is_foreign(start) || size > library_size() - offset_of(start)) return false;
    const uint8_t* const marks = shadow_of(start);
    uint8_t allowed = (uint8_t)access;
    for (uint64_t i = 0; i < size; ++i) allowed &= marks[i];
    return allowed != 0;
}

INLINED static inline bool allows_small(const void* start, uint64_t size, uint32_t access) {
    if (is_foreign(start)) return false;
    /* Objects lie further apart than a small access is long, so its ends tell about all of it. */
    return shadow_of(start)[0] & shadow_of(start)[size - 1] & access;
}

INLINED void sbst_check(const void* start, uint64_t size, uint32_t access, uint32_t site) {
    const bool allowed = size - 1 < SMALL_ACCESS ? allows_small(start, size, access)
                                                 : allows_range(start, size, access);
    if (UNLIKELY(!allowed)) {
        sbst_require(sbst_is_sandboxed, access == SBST_READABLE ? SBST_BAD_READ : SBST_BAD_WRITE,
                     site);
        check_foreign(start, access, site);
    }
    charge_for_bytes(size, site);
}

/* For an access whose object the instrumenter can see. */
INLINED void sbst_check_within(uint64_t offset, uint64_t size, uint64_t object_size,
                               uint32_t access, uint32_t site) {
    sbst_require(size == 0 || (size <= object_size && offset <= object_size - size),
                 access == SBST_READABLE ? SBST_BAD_READ : SBST_BAD_WRITE, site);
    charge_for_bytes(size, site);
}

void sbst_check_call(const void* function, uint32_t site) {
    for (uint64_t i = 0; i < sbst_callable_count; ++i) {
        if (sbst_callables[i] == function) return;
    }
    sbst_require(sbst_is_sandboxed, SBST_BAD_CALL, site);
    sbst_at(site);
}

INLINED uint64_t sbst_stack_mark(void) { return object_stack_used; }

INLINED void* sbst_push(uint64_t count, uint64_t element_size, uint64_t alignment, uint32_t site) {
    uint64_t size;
    const uint64_t start = (object_stack_used + SBST_GAP + alignment - 1) & -alignment;
    sbst_require(!__builtin_mul_overflow(count, element_size, &size) && size <= STACK_SIZE &&
                     start + size + SBST_GAP <= STACK_SIZE,
                 SBST_STACK_LIMIT, site);
    charge_for_bytes(size, site);
    object_stack_used = start + size;
    memset(object_stack + start, 0, size);
    memset(shadow_of(object_stack + start), SBST_READABLE | SBST_WRITABLE, size);
    return object_stack + start;
}

INLINED void sbst_pop(uint64_t mark) {
    if (mark >= object_stack_used) return;
    memset(shadow_of(object_stack + mark), 0, object_stack_used - mark);
    object_stack_used = mark;
}

/* The same for objects of known size, whose few stores are quicker than a call of memset. */
INLINED void sbst_pop_object(void* object, uint64_t size, uint64_t mark) {
    memset(shadow_of(object), 0, size);
    object_stack_used = mark;
}

static void reset_object_stack(void) { sbst_pop(0); }

/* Makes an input of variable length exactly as long as it is. */
INLINED void* sbst_trim(const void* object, uint64_t used, uint64_t size) {
    memset(shadow_of(object) + used, 0, size - used);
    return (void*)object;
}
