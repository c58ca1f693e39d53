/* A subject's calls of NAME go to sbst_libc_NAME, which checks its arguments first. A subject that
 * calls anything with neither a wrapper nor purely numeric arguments runs in the sandbox. */
#include <ctype.h>
#include <printf.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "probe/runtime.h"

void* sbst_libc_malloc(size_t size);

static char* writable(void* start, size_t size) {
    sbst_check(start, size, SBST_WRITABLE, call_site);
    return start;
}

static unsigned char byte_at(const void* text, size_t index) {
    sbst_check((const char*)text + index, 1, SBST_READABLE, call_site);
    return ((const unsigned char*)text)[index];
}

size_t sbst_libc_strnlen(const char* text, size_t limit) {
    size_t length = 0;
    while (length < limit && byte_at(text, length) != 0) ++length;
    charge_for_bytes(length, call_site);
    return length;
}

size_t sbst_libc_strlen(const char* text) { return sbst_libc_strnlen(text, SIZE_MAX); }

static const char* string(const char* text) {
    sbst_libc_strlen(text);
    return text;
}

void sbst_check_printed(const char* text, uint32_t site) {
    call_site = site;
    if (text != NULL) string(text);
}

INLINED static inline int compare_strings(const char* a, const char* b, size_t limit, bool fold) {
    return compare(a, sbst_libc_strnlen(a, limit), b, sbst_libc_strnlen(b, limit), fold);
}

int sbst_libc_strcmp(const char* a, const char* b) { return compare_strings(a, b, SIZE_MAX, 0); }
int sbst_libc_strcasecmp(const char* a, const char* b) {
    return compare_strings(a, b, SIZE_MAX, 1);
}
int sbst_libc_strncmp(const char* a, const char* b, size_t n) {
    return compare_strings(a, b, n, 0);
}
int sbst_libc_strncasecmp(const char* a, const char* b, size_t n) {
    return compare_strings(a, b, n, 1);
}

int sbst_libc_memcmp(const void* a, const void* b, size_t size) {
    sbst_check(a, size, SBST_READABLE, call_site);
    sbst_check(b, size, SBST_READABLE, call_site);
    return compare(a, size, b, size, false);
}

void* sbst_libc_memchr(const void* bytes, int wanted, size_t size) {
    for (size_t i = 0; i < size; ++i) {
        if (byte_at(bytes, i) == (unsigned char)wanted) return (char*)bytes + i;
    }
    return NULL;
}

char* sbst_libc_strchr(const char* text, int c) {
    const size_t length = sbst_libc_strlen(text);
    if (length > 0) survey_character((char)c, text[(unsigned char)c % length]);
    return strchr(text, c);
}

char* sbst_libc_strrchr(const char* text, int c) { return strrchr(string(text), c); }
char* sbst_libc_strstr(const char* a, const char* b) {
    const size_t sought = sbst_libc_strlen(b);
    survey_texts("", 0, b, sought);
    return strstr(string(a), b);
}
char* sbst_libc_strpbrk(const char* a, const char* b) { return strpbrk(string(a), string(b)); }
size_t sbst_libc_strspn(const char* a, const char* b) { return strspn(string(a), string(b)); }
size_t sbst_libc_strcspn(const char* a, const char* b) { return strcspn(string(a), string(b)); }

static char* copy_string(char* to, const char* from, size_t length) {
    memmove(writable(to, length + 1), from, length);
    to[length] = 0;
    return to;
}

char* sbst_libc_strcpy(char* to, const char* from) {
    return copy_string(to, from, sbst_libc_strlen(from));
}

char* sbst_libc_strncpy(char* to, const char* from, size_t size) {
    const size_t length = sbst_libc_strnlen(from, size);
    memmove(writable(to, size), from, length);
    memset(to + length, 0, size - length);
    return to;
}

char* sbst_libc_strncat(char* to, const char* from, size_t limit) {
    copy_string(to + sbst_libc_strlen(to), from, sbst_libc_strnlen(from, limit));
    return to;
}

char* sbst_libc_strcat(char* to, const char* from) { return sbst_libc_strncat(to, from, SIZE_MAX); }

char* sbst_libc_strndup(const char* text, size_t limit) {
    const size_t length = sbst_libc_strnlen(text, limit);
    return copy_string(sbst_libc_malloc(length + 1), text, length);
}

char* sbst_libc_strdup(const char* text) { return sbst_libc_strndup(text, SIZE_MAX); }

static char** end_pointer(char** end) {
    return end == NULL ? NULL : (char**)writable((void*)end, sizeof *end);
}

#define INTEGER_PARSER(type, name)                                  \
    type sbst_libc_##name(const char* text, char** end, int base) { \
        return name(string(text), end_pointer(end), base);          \
    }
INTEGER_PARSER(long, strtol)
INTEGER_PARSER(long long, strtoll)
INTEGER_PARSER(unsigned long, strtoul)
INTEGER_PARSER(unsigned long long, strtoull)

double sbst_libc_strtod(const char* text, char** end) {
    return strtod(string(text), end_pointer(end));
}
double sbst_libc_atof(const char* text) { return strtod(string(text), NULL); }
long sbst_libc_atol(const char* text) { return strtol(string(text), NULL, 10); }
int sbst_libc_atoi(const char* text) { return (int)sbst_libc_atol(text); }

/* The C library indexes a table with the argument. */
#define CHARACTER_CLASS(name, inside, outside)                         \
    int sbst_libc_##name(int c) {                                      \
        sbst_require(c >= -128 && c <= 255, SBST_BAD_READ, call_site); \
        survey_character((char)c, name(c) ? outside : inside);         \
        return name(c);                                                \
    }
CHARACTER_CLASS(isalnum, 'a', '!')
CHARACTER_CLASS(isalpha, 'a', '!')
CHARACTER_CLASS(isblank, ' ', 'a')
CHARACTER_CLASS(iscntrl, '\t', 'a')
CHARACTER_CLASS(isdigit, '1', 'a')
CHARACTER_CLASS(isgraph, 'a', ' ')
CHARACTER_CLASS(islower, 'a', 'A')
CHARACTER_CLASS(isprint, 'a', '\t')
CHARACTER_CLASS(ispunct, '!', 'a')
CHARACTER_CLASS(isspace, ' ', 'a')
CHARACTER_CLASS(isupper, 'A', 'a')
CHARACTER_CLASS(isxdigit, '1', 'g')

int sbst_libc_tolower(int c) { return tolower(c); }
int sbst_libc_toupper(int c) { return toupper(c); }

/* Compares as glibc's qsort does. That one would leak its buffer at a finding in `order`. */
static void merge_sort(char* items, size_t count, size_t size,
                       int (*order)(const void*, const void*), char* spare) {
    if (count < 2) return;
    char* const middle = items + count / 2 * size;
    merge_sort(items, count / 2, size, order, spare);
    merge_sort(middle, count - count / 2, size, order, spare);
    char* merged = spare;
    for (char *left = items, *right = middle; left < middle; merged += size) {
        char** const next =
            right == items + count * size || order(left, right) <= 0 ? &left : &right;
        memcpy(merged, *next, size);
        *next += size;
    }
    memcpy(items, spare, merged - spare);
}

void sbst_libc_qsort(void* items, size_t count, size_t size,
                     int (*order)(const void*, const void*)) {
    size_t total;
    sbst_require(!__builtin_mul_overflow(count, size, &total), SBST_BAD_WRITE, call_site);
    sbst_check_call((const void*)order, call_site);
    const uint64_t mark = sbst_stack_mark();
    merge_sort(writable(items, total), count, size, order, sbst_push(count, size, 16, call_site));
    sbst_pop(mark);
}

static bool limits_a_string(const char* format) {
    for (const char* dot = format; (dot = strchr(dot, '.')) != NULL; ++dot) {
        const char* flags = dot;
        while (flags > format && strchr("-0123456789", flags[-1]) != NULL) --flags;
        if (flags > format && flags[-1] == '%' && dot[1 + strspn(dot + 1, "0123456789")] == 's')
            return true;
    }
    return false;
}

static void check_format(const char* format, va_list arguments) {
    int types[64];
    const size_t count = parse_printf_format(string(format), 64, types);
    sbst_require(count <= 64, SBST_BAD_CALL, call_site);
    for (size_t i = 0; i < count; ++i) {
        /* NOLINTBEGIN(bugprone-branch-clone): the types differ */
        if (types[i] & PA_FLAG_PTR) {
            writable(va_arg(arguments, void*),
                     types[i] & (PA_FLAG_LONG | PA_FLAG_LONG_LONG) ? 8 : 4);
        } else if (types[i] == PA_STRING || types[i] == PA_WSTRING) {
            /* With a precision, the text need not end inside its object. */
            const char* const text = va_arg(arguments, const char*);
            if (text != NULL) sbst_libc_strnlen(text, limits_a_string(format) ? 1 : SIZE_MAX);
        } else if (types[i] == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE)) {
            (void)va_arg(arguments, long double);
        } else if (types[i] == PA_DOUBLE) {
            (void)va_arg(arguments, double);
        } else {
            (void)va_arg(arguments, long);
        }
        /* NOLINTEND(bugprone-branch-clone) */
    }
}

static int format_into(char* to, size_t limit, const char* format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    check_format(format, copy);
    va_end(copy);
    va_copy(copy, arguments);
    const int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    if (length < 0) return length;
    charge_for_bytes(length, call_site);
    const size_t size = (size_t)length < limit ? (size_t)length + 1 : limit;
    return vsnprintf(writable(to, size), size, format, arguments);
}

int sbst_libc_snprintf(char* to, size_t limit, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = format_into(to, limit, format, arguments);
    va_end(arguments);
    return length;
}

int sbst_libc_sprintf(char* to, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = format_into(to, SIZE_MAX, format, arguments);
    va_end(arguments);
    return length;
}

/* Each execution gets the numbers of a new process. */
static bool random_is_seeded;
static struct random_data random_state;
static int32_t random_table[32];

void sbst_libc_srand(unsigned seed) {
    initstate_r(seed, (char*)random_table, sizeof random_table, &random_state);
    random_is_seeded = true;
}

int sbst_libc_rand(void) {
    if (!random_is_seeded) sbst_libc_srand(1);
    int32_t number;
    random_r(&random_state, &number);
    return number;
}

INLINED static inline void reset_libc(void) { random_is_seeded = false; }

#define ENDS_AS(name, ending, parameters) \
    void sbst_libc_##name parameters { sbst_fail(ending, call_site); }
ENDS_AS(exit, SBST_EXIT, (int status))
ENDS_AS(_exit, SBST_EXIT, (int status))
ENDS_AS(_Exit, SBST_EXIT, (int status))
ENDS_AS(abort, SBST_ABORT, (void))
ENDS_AS(__assert_fail, SBST_ABORT, (const char* claim, const char* file, int line, const char* in))

int sbst_libc_raise(int signal) {
    sbst_require(signal == 0, SBST_CRASH, call_site);
    return 0;
}
