/* Sorts a day's bookings by room and time, and joins those of one owner that touch or overlap.
 * Times are minutes after midnight. Returns how many remain, or an error. */

struct booking {
    int room, start, end, owner;
};

enum { BAD_ROOM = -1, BAD_TIME = -2, CLASH = -3, NO_BREAK = -4, TOO_LONG = -5, BUSY = -6 };
enum { ROOMS = 40, MINUTES = 24 * 60, CLEANING = 10, LONGEST = 8 * 60, MOST_IN_A_ROOM = 3 };

static int comes_before(const struct booking* a, const struct booking* b) {
    if (a->room != b->room) return a->room < b->room;
    if (a->start != b->start) return a->start < b->start;
    return a->end > b->end;
}

static void sort(struct booking* bookings, int count) {
    for (int i = 1; i < count; i++) {
        const struct booking moved = bookings[i];
        int at = i;
        for (; at > 0 && comes_before(&moved, &bookings[at - 1]); at--)
            bookings[at] = bookings[at - 1];
        bookings[at] = moved;
    }
}

int merge_bookings(struct booking* bookings, int count) {
    for (int i = 0; i < count; i++) {
        const struct booking* one = &bookings[i];
        if (one->room < 1 || one->room > ROOMS) return BAD_ROOM;
        if (one->start < 0 || one->end > MINUTES || one->start >= one->end) return BAD_TIME;
        if (one->end - one->start > LONGEST) return TOO_LONG;
    }
    sort(bookings, count);
    int kept = 0, in_room = 0;
    for (int i = 0; i < count; i++) {
        const struct booking next = bookings[i];
        if (kept == 0 || bookings[kept - 1].room != next.room) {
            in_room = 0;
        } else {
            struct booking* last = &bookings[kept - 1];
            if (last->owner == next.owner && next.start <= last->end) {
                if (next.end > last->end) last->end = next.end;
                if (last->end - last->start > LONGEST) return TOO_LONG;
                continue;
            }
            if (next.start < last->end) return CLASH;
            if (last->owner != next.owner && next.start < last->end + CLEANING) return NO_BREAK;
        }
        if (++in_room > MOST_IN_A_ROOM) return BUSY;
        bookings[kept++] = next;
    }
    return kept;
}
