/* Puts a process back as it was before main, in a few microseconds where a fork takes hundreds. */
#include <fcntl.h>
#include <sys/mman.h>

#include "probe/server/server.h"

/* Past this, copying costs more than a fork. */
enum { LARGEST_SNAPSHOT = 4 << 20 };
/* So much is cleared in place. The rest goes back to the kernel. */
enum { KEPT_STACK = 64 << 10, KEPT_HEAP = 2 << 20 };

static uintptr_t read_hexadecimal(const char** text) {
    uintptr_t number = 0;
    for (char digit; (digit = *(*text)++) >= '0';)
        number = 16 * number + (digit <= '9' ? digit - '0' : digit - 'a' + 10);
    return number;
}

static void add_region(char* start, char* end) {
    require(server->region_count < MOST_REGIONS ? 0 : -ENOMEM, "it loads too many libraries");
    server->regions[server->region_count++] = (struct region){start, end - start};
}

/* The data of the program, of its libraries and of the thread. Each line of the list starts with
 * "start-end rw-p". This comes before the server maps anything else. */
static void find_regions(void) {
    static const char* const unlisted = "it cannot read /proc/self/maps";
    char list[1 << 18];
    const long file = require(SYSTEM(open, "/proc/self/maps", O_RDONLY), unlisted);
    long size = 0;
    for (long part;
         (part = require(SYSTEM(read, file, list + size, sizeof list - size), unlisted));)
        size += part;
    SYSTEM(close, file);
    for (const char* line = list; line < list + size; ++line) {
        char* const start = (char*)read_hexadecimal(&line);
        char* const end = (char*)read_hexadecimal(&line);
        const bool is_ours = (start <= list && list < end) || start == (char*)server;
        if (line[1] == 'w' && line[3] == 'p' && !is_ours) add_region(start, end);
        while (*line != '\n') ++line;
    }
}

static void take_snapshot(void) {
    server->first_heap_end = server->changes.heap_end;
    add_region(server->heap, server->first_heap_end);
    size_t size = 0;
    for (size_t i = 0; i < server->region_count; ++i) size += server->regions[i].size;
    server->always_forks |= size > LARGEST_SNAPSHOT;
    if (server->always_forks) return;
    char* copy = map_at(0, size);
    server->saved = copy;
    for (size_t i = 0; i < server->region_count; copy += server->regions[i++].size)
        copy_bytes(copy, server->regions[i].start, server->regions[i].size);
    SYSTEM(mprotect, server->saved, size, PROT_READ);
}

static void restore_memory(void) {
    const char* copy = server->saved;
    for (size_t i = 0; i < server->region_count; copy += server->regions[i++].size)
        copy_bytes(server->regions[i].start, copy, server->regions[i].size);

    char* const top = server->changes.highest_heap_end;
    char* const kept = server->heap + KEPT_HEAP;
    char* const dropped = (char*)((uintptr_t)kept / PAGE * PAGE);
    clear_bytes(server->first_heap_end, (top < dropped ? top : dropped) - server->first_heap_end);
    if (top > dropped) SYSTEM(madvise, dropped, top - dropped, MADV_DONTNEED);

    SYSTEM(madvise, server->stack, STACK_SIZE - KEPT_STACK, MADV_DONTNEED);
    clear_bytes(server->stack + STACK_SIZE - KEPT_STACK, KEPT_STACK);
}

static void restore(void) {
    const struct changes* const changes = &server->changes;
    restore_memory();
    for (size_t i = 0; i < changes->mapping_count; ++i)
        SYSTEM(munmap, changes->mappings[i].start, changes->mappings[i].size);
    for (uint64_t rest = changes->handled_signals; rest != 0; rest &= rest - 1)
        set_default_action(__builtin_ctzll(rest) + 1);
    const uint64_t none = 0;
    SYSTEM(rt_sigprocmask, SIG_SETMASK, &none, NULL, sizeof none);
    if (changes->has_new_mask) SYSTEM(umask, USUAL_MASK);
    SYSTEM(close_range, 3, KEPT_INPUT - 1, 0);
    for (int stream = 0; stream < 3; ++stream) SYSTEM(dup2, KEPT_INPUT + stream, stream);
    const uint32_t usual_rounding = 0x1f80;
    __asm__ volatile("fninit; ldmxcsr %0" : : "m"(usual_rounding));
    clear_bytes(&server->changes, sizeof server->changes);
    server->changes.heap_end = server->changes.highest_heap_end = server->first_heap_end;
}
