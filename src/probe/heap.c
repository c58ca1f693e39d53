/* malloc and its kin, on a heap that is emptied after every execution. */
#include <stdlib.h>

#include "probe/runtime.h"

/* Stands before each block, where the shadow keeps the subject out. */
struct block {
    uint64_t size;
    /* While in use: the block itself if it is an input, else null. */
    struct block* next_free;
};

/* Until this much is in use, freed blocks stay unused, so that a use after free is seen. */
enum { QUARANTINE = 1 << 20, SIZE_CLASSES = 200 };

static uint64_t heap_used;
static uint64_t live_blocks;
static struct block* free_blocks[SIZE_CLASSES];

/* Rounds a size up to a quarter of a power of two, at least 16 bytes, and returns its class. */
static unsigned size_class(uint64_t* size) {
    const unsigned power = 63 - __builtin_clzll(*size | 64);
    const uint64_t quarters = (*size >> (power - 2)) + 1;
    *size = quarters << (power - 2);
    return 4 * (power - 6) + quarters;
}

static struct block* take_block(uint64_t size) {
    struct block** const list = &free_blocks[size_class(&size)];
    struct block* block = *list;
    if (block != NULL && heap_used > QUARANTINE) {
        *list = block->next_free;
        return block;
    }
    const uint64_t end = heap_used + sizeof(struct block) + size;
    sbst_require(end <= sbst_heap_size && end <= batch->heap_limit, SBST_HEAP_LIMIT, call_site);
    block = (struct block*)(sbst_heap + heap_used);
    heap_used = end;
    return block;
}

void* sbst_libc_malloc(size_t size) {
    /* No machine grants this much, such as a negative size. */
    if (size >> 47) return NULL;
    struct block* const block = take_block(size);
    charge_for_bytes(size, call_site);
    *block = (struct block){size};
    ++live_blocks;
    shadow_of(block + 1)[-1] = BLOCK_HEADER;
    memset(shadow_of(block + 1), SBST_READABLE | SBST_WRITABLE, size);
    return memset(block + 1, 0, size);
}

void* sbst_libc_calloc(size_t count, size_t size) {
    size_t total;
    return __builtin_mul_overflow(count, size, &total) ? NULL : sbst_libc_malloc(total);
}

static struct block* block_of(void* memory) {
    const char* const before = (const char*)memory - 1;
    sbst_require(!is_foreign(before) && *shadow_of(before) == BLOCK_HEADER, SBST_BAD_FREE,
                 call_site);
    return (struct block*)memory - 1;
}

void sbst_libc_free(void* memory) {
    if (memory == NULL) return;
    if (sbst_is_sandboxed && is_foreign(memory)) {
        free(memory);
        return;
    }
    struct block* const block = block_of(memory);
    uint64_t size = block->size;
    memset(shadow_of(memory) - 1, 0, size + 1);
    struct block** const list = &free_blocks[size_class(&size)];
    if (block->next_free != block) --live_blocks;
    block->next_free = *list;
    *list = block;
}

void* sbst_libc_realloc(void* memory, size_t size) {
    if (memory == NULL) return sbst_libc_malloc(size);
    if (sbst_is_sandboxed && is_foreign(memory)) return realloc(memory, size);
    struct block* const block = block_of(memory);
    if (size == 0) {
        sbst_libc_free(memory);
        return NULL;
    }
    uint64_t old_room = block->size;
    uint64_t new_room = size;
    if (size >= block->size && size_class(&old_room) == size_class(&new_room)) {
        /* Growing in place keeps a buffer that gains a byte at a time from costing its square. */
        memset((char*)memory + block->size, 0, size - block->size);
        memset(shadow_of(memory) + block->size, SBST_READABLE | SBST_WRITABLE, size - block->size);
        block->size = size;
        return memory;
    }
    void* const moved = sbst_libc_malloc(size);
    if (moved == NULL) return NULL;
    memcpy(moved, memory, size < block->size ? size : block->size);
    sbst_libc_free(memory);
    return moved;
}

/* For a subject that may free its inputs. Keeping them is no leak. */
void* sbst_allocate_input(const void* content, uint64_t size) {
    void* const memory = memcpy(sbst_libc_malloc(size), content, size);
    block_of(memory)->next_free = block_of(memory);
    --live_blocks;
    return memory;
}

/* Blocks that the caller or a global may still reach are no leak. */
INLINED static inline bool has_leaked(void) {
    if (sbst_heap_size == 0 || live_blocks == 0 || sbst_may_return_memory) return false;
    for (uint64_t i = 0; i < sbst_global_count && sbst_globals[i].writable; ++i) {
        const uintptr_t* const words = (const uintptr_t*)sbst_globals[i].start;
        for (uint64_t word = 0; word < sbst_globals[i].size / sizeof *words; ++word) {
            if (words[word] - (uintptr_t)sbst_heap <= heap_used) return false;
        }
    }
    return true;
}

INLINED static inline void reset_heap(void) {
    if (sbst_heap_size == 0 || heap_used == 0) return;
    memset(shadow_of(sbst_heap), 0, heap_used);
    /* No block in use is larger than all of them together. */
    memset((void*)free_blocks, 0, (size_class(&heap_used) + 1) * sizeof(struct block*));
    heap_used = live_blocks = 0;
}
