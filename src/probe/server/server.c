/* The runtime of a whole program. Its main confines the process once, and then forks a worker that
 * executes test after test and restores itself in between. A worker that dies, or has changed
 * something for good, is replaced. */
#include "probe/server/system.c"

#include <malloc.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "probe/server/confinement.c"
#include "probe/server/file_calls.c"
#include "probe/server/guarded_calls.c"
#include "probe/server/listing.c"
#include "probe/server/observing.c"
#include "probe/server/snapshot.c"

#include "probe/server/endless_loops.c"
#include "probe/server/turns.c"

/* Fixed addresses make a program that reads stale memory behave the same every time. */
#define HEAP_ADDRESS 0x100000000000UL
#define STACK_ADDRESS 0x200000000000UL
#define SERVER_ADDRESS 0x300000000000UL
#define LOOP_WATCH_ADDRESS 0x310000000000UL
#define PLACEMENT_STEP 0x1234567000UL

enum { SIGNAL_STACK_SIZE = 1 << 18 };

static int function_at(const char* code) {
    const struct sbst_function* nearest = NULL;
    for (uint64_t i = 0; code < (const char*)sbst_main && i < sbst_function_count; ++i) {
        const struct sbst_function* const function = sbst_functions + i;
        if (function->start <= code && (nearest == NULL || function->start > nearest->start))
            nearest = function;
    }
    return nearest == NULL ? -1 : (int)nearest->index;
}

/* In a library, the first word of the stack that follows a call in the program tells the caller. */
static int running_function(const char* code, const char* const* stack) {
    enum { CALL = 0xe8, CALL_SIZE = 5 };
    int function = function_at(code);
    const char* const* const bottom = (const char* const*)(server->stack + STACK_SIZE);
    if ((const char*)stack < server->stack || (uintptr_t)stack % sizeof *stack != 0)
        return function;
    for (; function < 0 && stack < bottom; ++stack) {
        const int caller = function_at(*stack);
        if (caller >= 0 && (uint8_t)(*stack)[-CALL_SIZE] == CALL) function = caller;
    }
    return function;
}

static _Noreturn void finish(int ending, int status, const char* code, const void* stack) {
    struct sbst_result* const result = &SHARED->result;
    result->ending = ending;
    result->status = status;
    result->function =
        ending == SBST_RETURNED ? -1 : running_function(code, (const char* const*)stack);
    result->miss = closest_miss;
    SHARED->steps_left += server->loop_watch->reserve;
    __builtin_longjmp(server->resume, 1);
}

static bool has_printed_too_much(void) {
    struct stat output;
    return SYSTEM(fstat, KEPT_OUTPUT, &output) == 0 &&
           output.st_size > running_turn()->usual_output;
}

/* Returns the steps that are left after this one. */
__attribute__((preserve_most)) int64_t sbst_out_of_steps(void) {
    __builtin_unwind_init();
    const int64_t more = more_steps();
    const bool starts_slice = more > 1;
    if (more > 0 && !(starts_slice && has_printed_too_much())) return more - 1;
    SHARED->steps_left = 0;
    finish(more == 0 ? SBST_STEP_LIMIT : SBST_OUTPUT_LIMIT, -1,
           (const char*)__builtin_return_address(0) - 1, NULL);
}

/* For the probes of a function, which are never reached here. */
RARE void sbst_fail(uint32_t ending, uint32_t site) { finish((int)ending, -1, NULL, NULL); }

/* Makes `list` point to each of the strings. */
static void list_strings(char* bytes, uint64_t count, char** list) {
    for (uint64_t i = 0; i < count; ++i, bytes += text_size(bytes) + 1) list[i] = bytes;
    list[count] = NULL;
}

/* As from the kernel, the variables follow the arguments on the stack. */
static _Noreturn void call_main(void) {
    const struct sbst_span arguments = running_turn()->arguments;
    const uint32_t count = running_turn()->argument_count;
    const struct sbst_strings* const variables = &SHARED->settings.variables;
    char bytes[arguments.size + variables->size];
    char* lists[count + variables->count + 2];
    copy_bytes(bytes, SHARED->requests + arguments.start, arguments.size);
    copy_bytes(bytes + arguments.size, variables->bytes, variables->size);
    environ = lists + count + 1;
    list_strings(bytes, count, lists);
    list_strings(bytes + arguments.size, variables->count, environ);
    program_invocation_name = program_invocation_short_name = lists[0];
    errno = 0;
    exit(sbst_main((int)count, lists, environ));
}

__attribute__((noinline)) static void execute(uint64_t place) {
    if (__builtin_setjmp(server->resume) != 0) return;
    begin_turn();
    start_observing(place);
    /* The room above main's frame takes an overrun, as the start-up code's frames would. */
    __asm__ volatile("mov %0, %%rsp; xor %%ebp, %%ebp; call *%1"
                     :
                     : "D"(server->stack + STACK_SIZE - PAGE), "S"(call_main)
                     : "memory");
}

static void reply(void) {
    SHARED->result.is_running = false;
    SYSTEM(write, KEPT_SOCKET, "", 1);
}

enum { EXIT_TO_END, EXIT_TO_BE_REPLACED };

/* False if this process is of no more use. */
static bool take_turns(void) {
    uint32_t answers_end = 0;
    for (uint64_t place = 0;; ++place) {
        execute(place);
        if (server->always_forks || server->changes.is_lasting) {
            /* A timer must not end what has ended. */
            const uint64_t all = ~(uint64_t)0;
            SYSTEM(rt_sigprocmask, SIG_SETMASK, &all, NULL, sizeof all);
            return false;
        }
        restore();
        if (!go_to_next_turn(place, &answers_end)) return true;
    }
}

static _Noreturn void work(void) {
    SYSTEM(prctl, PR_SET_PDEATHSIG, SIGKILL);
    int exit_code = EXIT_TO_END;
    for (char request; exit_code == EXIT_TO_END && SYSTEM(read, KEPT_SOCKET, &request, 1) == 1;) {
        if (!take_turns()) exit_code = EXIT_TO_BE_REPLACED;
        struct timespec used;
        SYSTEM(clock_gettime, CLOCK_THREAD_CPUTIME_ID, &used);
        const uint64_t before = server->cpu_nanoseconds;
        server->cpu_nanoseconds = used.tv_sec * 1000000000 + used.tv_nsec;
        SHARED->cpu_nanoseconds = server->cpu_nanoseconds - before;
        reply();
    }
    SYSTEM(exit_group, exit_code);
    __builtin_unreachable();
}

static _Noreturn void supervise(void) {
    for (;;) {
        const long worker = require(SYSTEM(fork, 0), "it cannot fork");
        if (worker == 0) work();
        int status = 0;
        SYSTEM(wait4, worker, &status, 0, NULL);
        struct sbst_result* const result = &SHARED->result;
        if (result->is_running) {
            result->ending = WTERMSIG(status) == SIGABRT ? SBST_ABORT : SBST_CRASH;
            result->status = 128 + WTERMSIG(status);
            result->is_lost = WTERMSIG(status) == SIGKILL;
            reply();
        } else if (!WIFEXITED(status) || WEXITSTATUS(status) == EXIT_TO_END) {
            SYSTEM(exit_group, 0);
        }
    }
}

static void limit(int resource, uint64_t most) {
    const struct rlimit both = {most, most};
    SYSTEM(setrlimit, resource, &both);
}

static void prepare_process(const struct sbst_settings* settings) {
    SYSTEM(prctl, PR_SET_PDEATHSIG, SIGKILL);
    for (int kept = KEPT_INPUT; kept <= KEPT_SOCKET; ++kept)
        require(SYSTEM(dup2, kept - KEPT_INPUT, kept), "it needs 256 file descriptors");
    SYSTEM(dup2, SBST_SERVER_INPUT_WRITER, KEPT_INPUT_WRITER);
    for (int other = SBST_SERVER_SOCKET; other <= SBST_SERVER_INPUT_WRITER; ++other)
        SYSTEM(close, other);
    limit(RLIMIT_NOFILE, KEPT_INPUT);
    limit(RLIMIT_FSIZE, settings->output_limit);
    /* With 1, and not with 0, the kernel does not start a program that collects core files. */
    limit(RLIMIT_CORE, 1);
    SYSTEM(prctl, PR_SET_NAME, "sbstlab-subject");
    SYSTEM(umask, USUAL_MASK);
    require(SYSTEM(getcwd, server->folder, sizeof server->folder), "it has no scratch folder");
    const stack_t for_signals = {.ss_sp = map_at(0, SIGNAL_STACK_SIZE),
                                 .ss_size = SIGNAL_STACK_SIZE};
    SYSTEM(sigaltstack, &for_signals, NULL);
    for (int signal = 1; signal <= 64; ++signal) set_default_action(signal);
}

/* The C library's own allocator stays, so that a program misuses the heap as it would alone. */
static void move_heap(void) {
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT32_MAX);
    brk(server->heap);
    /* What the heap holds now is copied back after each execution. */
    mallopt(M_TOP_PAD, 4 * PAGE);
    void* volatile first = malloc(PAGE);
    free(first);
    mallopt(M_TOP_PAD, 32 * PAGE);
}

static _Noreturn void serve(void) {
    require(SYSTEM(mmap, SHARED, sizeof *SHARED, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                   SBST_SERVER_MEMORY, 0),
            "only sbstlab starts this program as a server");
    const struct sbst_settings* const settings = &SHARED->settings;
    SHARED->steps_left = INT64_MAX;
    SHARED->heap_limit = settings->heap_limit;
    server = (struct server*)map_at(SERVER_ADDRESS, sizeof *server);
    find_regions();
    const uintptr_t shift = settings->placement % 256 * PLACEMENT_STEP;
    server->loop_watch = (struct loop_watch*)map_at(LOOP_WATCH_ADDRESS, sizeof(struct loop_watch));
    server->always_forks = settings->always_forks;
    server->heap_limit = settings->heap_limit;
    server->heap = map_at(HEAP_ADDRESS + shift, settings->heap_limit);
    server->changes.heap_end = server->changes.highest_heap_end = server->heap;
    server->stack = map_at(STACK_ADDRESS + shift, STACK_SIZE);
    prepare_process(settings);
    confine(&settings->readable);
    move_heap();
    take_snapshot();
    reply();
    supervise();
}

int main(int count, char** arguments, char** variables) {
    for (char** variable = variables; *variable != NULL; ++variable) {
        if (lies_in(*variable, SBST_SERVER_VARIABLE "=1")) serve();
    }
    map_at(SBST_SHARED_ADDRESS, sizeof *SHARED);
    SHARED->steps_left = INT64_MAX;
    return sbst_main(count, arguments, variables);
}
