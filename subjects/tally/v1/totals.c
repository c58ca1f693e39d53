#include <stdlib.h>
#include <string.h>

#include "tally.h"

void add_amount(struct totals* totals, const char* key, long amount) {
    int at = 0;
    while (at < totals->count && strcmp(totals->items[at].key, key) != 0) ++at;
    if (at == totals->count) {
        struct total* const grown = realloc(totals->items, ++totals->count * sizeof *grown);
        totals->items = grown;
        totals->items[at] = (struct total){strdup(key), 0, 0};
    }
    totals->items[at].sum += amount;
    totals->items[at].rows += 1;
}

static int larger_first(const void* left, const void* right) {
    const struct total* const a = left;
    const struct total* const b = right;
    return (a->sum < b->sum) - (a->sum > b->sum);
}

void sort_by_sum(struct totals* totals) {
    qsort(totals->items, totals->count, sizeof *totals->items, larger_first);
}
