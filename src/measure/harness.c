/* Makes a program of a function subject. It reads a filler byte and a genome from standard input,
 * calls the function, and prints what the call left, a line for each value: a letter for its kind,
 * a C expression, a tab and the value. */
#undef main
#undef malloc
#undef calloc
#undef realloc
#undef free

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_BLOCKS = 1 << 14, MOST_LINES = 1000, LONGEST_TEXT = 1 << 20 };

extern unsigned long sbst_input[];
extern const unsigned long sbst_input_bytes;
/* Where the search ran the function, if that can matter. Otherwise empty. */
extern const char sbst_folder[];
void sbst_driver(void);

/* A pointer's block tells how many elements it leads to, and whether they are gone. */
static struct block {
    const char* start;
    size_t size;
    int is_freed;
} blocks[MOST_BLOCKS];
static size_t block_count;

static char name[1024];
static int name_size;
static int lines;

static struct block* sbst_find_block(const char* inside) {
    for (size_t i = block_count; i-- > 0;) {
        if (inside >= blocks[i].start && inside <= blocks[i].start + blocks[i].size)
            return &blocks[i];
    }
    return NULL;
}

static void* sbst_remember(void* start, size_t size) {
    if (start != NULL && block_count < MOST_BLOCKS)
        blocks[block_count++] = (struct block){start, size, 0};
    return start;
}

static void sbst_forget(const void* start) {
    struct block* const block = block_count < MOST_BLOCKS ? sbst_find_block(start) : NULL;
    if (block != NULL) block->is_freed = 1;
}

/* Bytes that the function never sets differ between fillers, and so become no expectation. */
__attribute__((weak)) void* sbst_malloc(size_t size) {
    void* const start = malloc(size);
    if (start != NULL) memset(start, (int)sbst_input[0], size);
    return sbst_remember(start, size);
}

__attribute__((weak)) void* sbst_calloc(size_t count, size_t size) {
    return sbst_remember(calloc(count, size), count * size);
}

__attribute__((weak)) void* sbst_realloc(void* old, size_t size) {
    if (old == NULL) return sbst_malloc(size);
    const struct block* const block = sbst_find_block(old);
    const size_t kept = block != NULL && !block->is_freed ? block->size : size;
    sbst_forget(old);
    char* const start = realloc(old, size);
    if (start != NULL && kept < size) memset(start + kept, (int)sbst_input[0], size - kept);
    return sbst_remember(start, size);
}

__attribute__((weak)) void sbst_free(void* start) {
    sbst_forget(start);
    free(start);
}

void* sbst_allocate_input(const void* content, size_t size) {
    return sbst_remember(memcpy(malloc(size + 1), content, size), size);
}

unsigned long sbst_input_word(unsigned index) { return sbst_input[1 + index]; }

/* How many elements may be read; `unknown` if that cannot be told. */
long sbst_room(const char* start, size_t element_size, long unknown) {
    if (start == NULL || lines >= MOST_LINES || block_count == MOST_BLOCKS) return 0;
    const struct block* const block = sbst_find_block(start);
    if (block == NULL) return unknown;
    return block->is_freed ? 0 : (long)((block->start + block->size - start) / element_size);
}

/* Cuts the name to `size` and extends it. Returns the new size. */
int sbst_name(int size, const char* format, long index) {
    name_size = size + snprintf(name + size, sizeof name - size, format, index);
    if (name_size >= (int)sizeof name) name_size = sizeof name - 1;
    return name_size;
}

void sbst_begin_results(void) { fputs("\n" SBST_RESULTS_MARK, stdout); }

void sbst_begin(char kind) {
    ++lines;
    printf("\n%c%.*s\t", kind, name_size, name);
}

void sbst_put(const char* format, ...) {
    va_list values;
    va_start(values, format);
    vprintf(format, values);
    va_end(values);
}

/* True if the characters are a string: they end, and only zeros follow unless `is_text`. */
int sbst_put_text(const unsigned char* text, long room, int is_text) {
    const long length = (long)strnlen((const char*)text, room < 0 ? LONGEST_TEXT : room);
    for (long i = length; i < room && !is_text; ++i) {
        if (text[i] != 0) return 0;
    }
    if (length == room) return 0;
    sbst_begin('s');
    for (long i = 0; i < length; ++i)
        printf(text[i] < ' ' || text[i] > '~' || text[i] == '\\' ? "\\x%02x" : "%c", text[i]);
    return 1;
}

int main(void) {
    for (size_t got = 0; got < sbst_input_bytes;) {
        const ssize_t more = read(0, (char*)sbst_input + got, sbst_input_bytes - got);
        if (more <= 0) return 2;
        got += more;
    }
    if (sbst_folder[0] != '\0' && chdir(sbst_folder) != 0) return 2;
    sbst_driver();
    return 0;
}
