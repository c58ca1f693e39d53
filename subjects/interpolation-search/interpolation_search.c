/* Finds all copies of a key in a sorted array. It guesses the place from the values at the ends,
 * and halves the range instead once two guesses have been poor. */
#include <stddef.h>

enum result { UNSORTED = -1, ABSENT, UNIQUE, REPEATED, MAJORITY };

struct run {
    size_t first, count;
};

static int is_sorted(const long* values, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (values[i] < values[i - 1]) return 0;
    }
    return 1;
}

/* Returns `count` if the key is not there. */
static size_t find_any(const long* values, size_t count, long key) {
    size_t low = 0, high = count - 1;
    int poor_guesses = 0;
    while (key >= values[low] && key <= values[high]) {
        if (values[low] == values[high]) return low;
        const size_t width = high - low;
        const double span = (double)values[high] - (double)values[low];
        size_t guess = low + width / 2;
        if (poor_guesses < 2 && span > 0)
            guess = low + (size_t)(((double)key - (double)values[low]) / span * (double)width);
        if (values[guess] == key) return guess;
        if (values[guess] < key) {
            low = guess + 1;
        } else {
            high = guess - 1;
        }
        if (width > 4 && high - low > width * 3 / 4) poor_guesses++;
    }
    return count;
}

enum result find(const long* values, size_t count, long key, struct run* run) {
    if (count == 0) return ABSENT;
    if (!is_sorted(values, count)) return UNSORTED;
    size_t first = find_any(values, count, key);
    if (first == count) return ABSENT;
    size_t end = first + 1;
    while (first > 0 && values[first - 1] == key) first--;
    while (end < count && values[end] == key) end++;
    *run = (struct run){first, end - first};
    if (run->count == 1) return UNIQUE;
    return count >= 8 && run->count > count / 2 ? MAJORITY : REPEATED;
}
