/* What a generated harness needs: a fuzzer's bytes become a genome, which is logged for sbstlab to
 * measure and then passed to the subject. A value within its range stands in the bytes as C would
 * store it, so that a fuzzer can find there what the subject compares. Others wrap into the range.
 * None of this is instrumented. */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static uint64_t harness_genome[HARNESS_WORDS];
static const uint8_t* harness_next;
static size_t harness_left;

static void harness_decode(void);
void sbst_driver(void);

static inline uint64_t harness_take(size_t size) {
    uint64_t bits = 0;
    if (size <= harness_left) {
        memcpy(&bits, harness_next, size);
    } else {
        size = harness_left;
        for (size_t i = 0; i < size; ++i) bits |= (uint64_t)harness_next[i] << 8 * i;
    }
    harness_next += size;
    harness_left -= size;
    return bits;
}

static inline uint64_t harness_wrap(uint64_t number, uint64_t last) {
    return number <= last ? number : number % (last + 1);
}

static inline uint64_t harness_integer(size_t size, uint64_t lowest, uint64_t last) {
    return harness_wrap((harness_take(size) - lowest) & ~(uint64_t)0 >> (64 - 8 * size), last);
}

static inline uint64_t harness_listed(size_t size, const uint64_t* values, uint64_t last) {
    const uint64_t bits = harness_take(size);
    for (uint64_t i = 0; i <= last; ++i) {
        if ((values[i] ^ bits) << (64 - 8 * size) == 0) return i;
    }
    return harness_wrap(bits, last);
}

static inline uint64_t harness_any_real(size_t size, uint64_t last) {
    const uint64_t bits = harness_take(size), sign = (uint64_t)1 << (8 * size - 1);
    const uint64_t magnitude = harness_wrap(bits & ~sign, last / 2);
    return bits & sign ? last / 2 - magnitude : last / 2 + magnitude;
}

static inline uint64_t harness_bounded_real(size_t size, double lowest, double step,
                                            uint64_t last) {
    const union {
        uint64_t bits;
        float narrow;
        double wide;
    } real = {harness_take(size)};
    const double steps = ((size == 4 ? real.narrow : real.wide) - lowest) / step;
    return steps >= 0 && steps <= (double)last ? (uint64_t)steps : harness_wrap(real.bits, last);
}

static inline uint64_t harness_bounded(uint64_t number, uint64_t lowest, uint64_t highest) {
    return number < lowest ? lowest : number > highest ? highest : number;
}

static inline uint64_t harness_text_length(void) {
    return strnlen((const char*)harness_next, harness_left);
}

unsigned long sbst_word(unsigned index) { return harness_genome[index]; }

void* sbst_trim(const volatile void* object, unsigned long used, unsigned long size) {
    return (void*)object;
}

/* Shared by all of a fuzzer's processes, of which one runs at a time. */
static struct {
    uint64_t executions, capacity, genomes[][HARNESS_WORDS];
}* harness_log;

int LLVMFuzzerInitialize(int* count, char*** arguments) {
    const int file = open("executions", O_RDWR);
    harness_log = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_POPULATE, file, 0);
    if (harness_log == MAP_FAILED) abort();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    harness_next = bytes;
    harness_left = size;
    memset(harness_genome, 0, sizeof harness_genome);
    harness_decode();
    const uint64_t number = harness_log->executions;
    if (number < harness_log->capacity)
        memcpy(harness_log->genomes[number], harness_genome, sizeof harness_genome);
    __atomic_store_n(&harness_log->executions, number + 1, __ATOMIC_RELEASE);
    sbst_driver();
    return 0;
}
