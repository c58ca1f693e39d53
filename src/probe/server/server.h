/* Shared by the parts of a whole program's runtime, which are compiled as one unit. A program may
 * define any name of the C library for itself, so they go to the kernel directly. */
#pragma once

#include "probe/runtime.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>

#include "probe/server/shared.h"

#ifndef SYS_close_range
#define SYS_close_range 436
#define SYS_clone3 435
#define SYS_faccessat2 439
#endif
#ifndef SYS_openat2
#define SYS_openat2 437
#endif
#ifndef SYS_fchmodat2
#define SYS_fchmodat2 452
#endif

#define SHARED ((struct sbst_shared*)SBST_SHARED_ADDRESS)

struct sbst_function {
    const char* start;
    int64_t index;
};

/* The instrumenter defines these. sbst_main runs the constructors and main, and its code follows
 * that of all other functions. */
OF_THE_SUBJECT int sbst_main(int count, char** arguments, char** variables);
OF_THE_SUBJECT const struct sbst_function sbst_functions[];
OF_THE_SUBJECT const uint64_t sbst_function_count;

enum { PAGE = 4096, MOST_REGIONS = 256, MOST_MAPPINGS = 64, LONGEST_PATH = 4096, USUAL_MASK = 022 };

/* The server's own descriptors lie past the program's limit, out of its reach. */
enum { KEPT_INPUT = 250, KEPT_OUTPUT, KEPT_ERRORS, KEPT_SOCKET, KEPT_INPUT_WRITER };

struct region {
    char* start;
    size_t size;
};

/* What an execution has changed besides memory. */
struct changes {
    char* heap_end;
    char* highest_heap_end;
    struct region mappings[MOST_MAPPINGS];
    size_t mapping_count;
    uint64_t mapped_bytes;
    uint64_t handled_signals;
    unsigned created_files;
    bool has_new_mask;
    /* It has entered a folder that it may only read. */
    bool is_elsewhere;
    /* Something that is not undone, so that the next execution needs a new process. */
    bool is_lasting;
};

/* This lies outside the memory that is restored. */
struct server {
    struct changes changes;
    struct region regions[MOST_REGIONS];
    size_t region_count;
    const char* saved;
    bool always_forks;
    char* heap;
    char* first_heap_end;
    uint64_t heap_limit;
    char* stack;
    struct loop_watch* loop_watch;
    void* resume[5];
    uint64_t cpu_nanoseconds;
    char folder[LONGEST_PATH];
};

static struct server* server;

/* The only place from which the filter lets a guarded system call pass. Returns -errno. */
OF_THE_SUBJECT long sbst_system(long number, long a, long b, long c, long d, long e, long f);
OF_THE_SUBJECT const char sbst_after_system[];
#define SYSTEM_WITH(number, a, b, c, d, e, f, ...) \
    sbst_system(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
#define SYSTEM(name, ...) SYSTEM_WITH(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)

/* Returns `result` unless it is an error, which ends the server with a message. */
static long require(long result, const char* what);
static void copy_bytes(void* to, const void* from, size_t size);
static void fill_bytes(void* start, uint8_t byte, size_t size);
static void clear_bytes(void* start, size_t size);
static size_t text_size(const char* text);
static char* map_at(uintptr_t address, size_t size);

/* `code` and `stack` are where the program stood. */
static _Noreturn void finish(int ending, int status, const char* code, const void* stack);
static long list_folder(int folder, char* given, size_t room);
static void set_default_action(int signal);
static void on_system_call(int signal, siginfo_t* cause, void* context);
