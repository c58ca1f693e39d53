/* How far apart two texts are. */
#include <ctype.h>
#include <stdlib.h>

#include "probe/runtime.h"

/* Of the last comparison of strings: 0 if they were equal. */
static uint64_t text_distance;

INLINED uint64_t sbst_text_distance(void) { return text_distance; }

/* A missing character costs more than any wrong one, so that a search finds the length too. */
enum { MISSING_CHARACTER = 256 };

/* A survey keeps only so much of a text. Where the starts agree, it shows the first difference
 * instead, with enough before that to find the place in an input. */
INLINED static inline size_t start_of_window(size_t agreeing) {
    return agreeing < SBST_LONGEST_TEXT ? 0 : agreeing - SBST_LONGEST_TEXT / 2;
}

INLINED static inline int compare(const void* a, size_t a_size, const void* b, size_t b_size,
                                  bool fold_case) {
    const unsigned char* const left = a;
    const unsigned char* const right = b;
    const size_t common = a_size < b_size ? a_size : b_size;
    uint64_t distance = (a_size + b_size - 2 * common) * MISSING_CHARACTER;
    int result = 0;
    size_t agreeing = 0;
    for (size_t i = 0; i < common; ++i) {
        const int gap = fold_case ? tolower(left[i]) - tolower(right[i]) : left[i] - right[i];
        distance += abs(gap);
        if (result == 0) result = gap;
        agreeing += result == 0;
    }
    text_distance = distance;
    const size_t skipped = result == 0 && a_size == b_size ? 0 : start_of_window(agreeing);
    survey_texts(left + skipped, a_size - skipped, right + skipped, b_size - skipped);
    if (result != 0 || a_size == b_size) return result;
    return a_size > b_size ? left[common] : -right[common];
}
