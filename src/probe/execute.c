/* Runs a batch of inputs, each from the same state. */
#include <errno.h>
#include <sys/mman.h>

#include "probe/runtime.h"

/* Below the limit there is room for frames that are not checked: leaves and the C library. */
enum { STACK_RESERVE = 1 << 20, PAGE = 4096 };

/* A stack of its own makes the depth that a subject reaches the same on every thread. */
static char* stack;
static char* saved_globals;
static int setup_error;
static void* saved_stack_pointer;

/* sbst_call_on_stack returns false if its function ends by sbst_abandon. Unlike with setjmp, the
 * optimiser sees only two ordinary calls. */
OF_THE_SUBJECT bool sbst_call_on_stack(void (*function)(void), char* top, void** saved);
OF_THE_SUBJECT _Noreturn void sbst_abandon(void* saved);
__asm__(
    ".text\n"
    "sbst_call_on_stack:\n"
    "  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
    "  mov %rsp, (%rdx); mov %rsp, %rbx; mov %rsi, %rsp\n"
    "  call *%rdi\n"
    "  mov %rbx, %rsp; mov $1, %eax; jmp 1f\n"
    "sbst_abandon:\n"
    "  mov %rdi, %rsp; xor %eax, %eax\n"
    "1: pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret\n");

INLINED void sbst_descend(uint32_t site) {
    sbst_require((char*)__builtin_frame_address(0) > stack + STACK_RESERVE, SBST_STACK_LIMIT, site);
    sbst_step(site);
}

void sbst_note(uint32_t note) {
    batch->findings[execution].notes |= note;
    batch->has_findings = 1;
}

RARE void sbst_fail(uint32_t ending, uint32_t site) {
    batch->findings[execution].ending = ending;
    batch->findings[execution].site = site;
    batch->has_findings = 1;
    sbst_abandon(saved_stack_pointer);
}

INLINED static inline uint64_t writable_bytes(void) {
    uint64_t total = 0;
    for (uint64_t i = 0; i < sbst_global_count; ++i) {
        if (sbst_globals[i].writable) total += sbst_globals[i].size;
    }
    return total;
}

/* True if one had changed. The writable globals come first. */
INLINED static inline bool restore_globals(void) {
    bool changed = false;
    const char* saved = saved_globals;
    for (uint64_t i = 0; i < sbst_global_count && sbst_globals[i].writable; ++i) {
        const struct sbst_global global = sbst_globals[i];
        if (memcmp(global.start, saved, global.size) != 0) {
            memcpy(global.start, saved, global.size);
            changed = true;
        }
        saved += global.size;
    }
    return changed;
}

INLINED static inline void finish_execution(bool returned) {
    batch->misses[execution] = closest_miss;
    for (uint64_t word = 0; word < (sbst_is_detailed ? sbst_feature_words : sbst_function_words);
         ++word) {
        batch->features[execution * sbst_feature_words + word] = sbst_features[word];
        sbst_features[word] = 0;
    }
    if (returned && has_leaked()) sbst_note(SBST_LEAKED);
    if (restore_globals() && returned && !sbst_has_setup) sbst_note(SBST_KEPT_STATE);
    reset_heap();
    reset_libc();
}

static void execute_remaining(void) {
    const uint64_t* const genomes = batch->genomes;
    const uint64_t count = batch->count;
    for (uint64_t i = execution; i < count; ++i) {
        execution = i;
        genome = genomes + i * sbst_genome_words;
        closest_miss = UINT64_MAX;
        steps_left = sbst_step_limit;
        start_survey();
        sbst_call_subject();
        finish_execution(true);
    }
}

static void execute_batch(void) {
    char* const top = stack + STACK_RESERVE + STACK_SIZE;
    for (execution = 0; !sbst_call_on_stack(execute_remaining, top, &saved_stack_pointer);
         ++execution) {
        reset_object_stack();
        finish_execution(false);
    }
}

__attribute__((constructor)) static void prepare(void) {
    stack = map_pages(STACK_RESERVE + STACK_SIZE);
    saved_globals = map_pages(writable_bytes() + 1);
    if (stack == NULL || saved_globals == NULL || !map_shadow()) {
        setup_error = ENOMEM;
        return;
    }
    mprotect(stack, PAGE, PROT_NONE);
    char* saved = saved_globals;
    for (uint64_t i = 0; i < sbst_global_count && sbst_globals[i].writable; ++i) {
        saved = mempcpy(saved, sbst_globals[i].start, sbst_globals[i].size);
    }
}

__attribute__((destructor)) static void release(void) {
    if (setup_error != 0) return;
    munmap(stack, STACK_RESERVE + STACK_SIZE);
    munmap(saved_globals, writable_bytes() + 1);
    unmap_shadow();
}

int sbst_run(struct sbst_batch* given) {
    if (setup_error != 0) return setup_error;
    batch = given;
    memcpy(sbst_watched, given->watched, sbst_condition_count);
    memcpy(sbst_open, given->open, sbst_slot_count);
    const struct sbst_guide* const end = given->guides + given->guide_count;
    for (const struct sbst_guide* guide = given->guides; guide < end; ++guide)
        sbst_inverted_misses[guide->step] = ~guide->miss;
    execute_batch();
    for (const struct sbst_guide* guide = given->guides; guide < end; ++guide)
        sbst_inverted_misses[guide->step] = 0;
    return 0;
}
