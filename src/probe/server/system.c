/* The little that the server needs of a C library. */
#include <sys/mman.h>

#include "probe/server/server.h"

__asm__(
    ".text\n"
    "sbst_system:\n"
    "  mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx\n"
    "  mov %r8, %r10; mov %r9, %r8; mov 8(%rsp), %r9\n"
    "  syscall\n"
    "sbst_after_system:\n"
    "  ret\n"
    "sbst_return_from_signal:\n"
    "  mov $15, %eax; syscall\n");
OF_THE_SUBJECT void sbst_return_from_signal(void);

static void copy_bytes(void* to, const void* from, size_t size) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

static void fill_bytes(void* start, uint8_t byte, size_t size) {
    __asm__ volatile("rep stosb" : "+D"(start), "+c"(size) : "a"(byte) : "memory");
}

static void clear_bytes(void* start, size_t size) { fill_bytes(start, 0, size); }

static size_t text_size(const char* text) {
    const volatile char* end = text;
    while (*end != '\0') ++end;
    return end - text;
}

static bool is_error(long result) { return result < 0 && result > -PAGE; }

static long require(long result, const char* what) {
    if (!is_error(result)) return result;
    SYSTEM(write, 2, what, text_size(what));
    SYSTEM(exit_group, 1);
    __builtin_unreachable();
}

static char* map_at(uintptr_t address, size_t size) {
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0);
    const long start = require(SYSTEM(mmap, address, size, PROT_READ | PROT_WRITE, flags, -1, 0),
                               "there is no memory for it");
    SYSTEM(madvise, start, size, MADV_NOHUGEPAGE);
    return (char*)start;
}

/* The kernel's own layout. */
struct action {
    void* handler;
    uint64_t flags;
    void (*restorer)(void);
    uint64_t blocked;
};

static void set_action(int signal, void (*handler)(int, siginfo_t*, void*)) {
    enum { HAS_RESTORER = 0x04000000 };
    const struct action action = {handler,
                                  SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART | HAS_RESTORER,
                                  sbst_return_from_signal};
    SYSTEM(rt_sigaction, signal, &action, NULL, sizeof action.blocked);
}

static uint64_t signal_bit(int signal) { return (uint64_t)1 << (signal - 1); }
