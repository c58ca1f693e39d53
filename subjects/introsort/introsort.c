/* Introsort: three-way quicksort, heapsort where its pivots keep failing, and insertion sort for
 * short stretches. Input that is already in order, or in reverse, takes one pass. */

enum { SHORT = 5 };

static void swap(int* a, int* b) {
    const int kept = *a;
    *a = *b;
    *b = kept;
}

static void insertion_sort(int* items, int count) {
    for (int i = 1; i < count; i++) {
        for (int at = i; at > 0 && items[at] < items[at - 1]; at--)
            swap(&items[at], &items[at - 1]);
    }
}

static void sift_down(int* items, int at, int count) {
    for (int child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && items[child + 1] > items[child]) child++;
        if (items[at] >= items[child]) return;
        swap(&items[at], &items[child]);
    }
}

static void heap_sort(int* items, int count) {
    for (int at = count / 2 - 1; at >= 0; at--) sift_down(items, at, count);
    while (--count > 0) {
        swap(&items[0], &items[count]);
        sift_down(items, 0, count);
    }
}

static int median(int a, int b, int c) {
    if (a < b) return b < c ? b : a < c ? c : a;
    return a < c ? a : b < c ? c : b;
}

static void quick_sort(int* items, int count, int chances) {
    if (count <= SHORT) return insertion_sort(items, count);
    if (chances == 0) return heap_sort(items, count);
    const int pivot = median(items[0], items[count / 2], items[count - 1]);
    int less = 0, more = count;
    for (int at = 0; at < more;) {
        if (items[at] < pivot) {
            swap(&items[at++], &items[less++]);
        } else if (items[at] > pivot) {
            swap(&items[at], &items[--more]);
        } else {
            at++;
        }
    }
    if (less == 0 && more == count) return;
    quick_sort(items, less, chances - 1);
    quick_sort(items + more, count - more, chances - 1);
}

void sort(int* items, int count) {
    int rises = 0, falls = 0, chances = 0;
    for (int i = 1; i < count; i++) {
        if (items[i] > items[i - 1]) rises++;
        if (items[i] < items[i - 1]) falls++;
    }
    if (falls == 0) return;
    if (rises == 0 && count > SHORT) {
        for (int i = 0; i < count / 2; i++) swap(&items[i], &items[count - 1 - i]);
        return;
    }
    for (int rest = count; rest > 0; rest /= 2) chances++;
    quick_sort(items, count, chances + 1);
}
