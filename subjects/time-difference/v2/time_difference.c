/* The time from one reading of a 24-hour clock to the next, which may be on the following day. */

struct time {
    int hour;
    int minute;
    int second;
};

enum status { DONE, BAD_START, BAD_END };

/* ISO 8601 allows 24:00:00. */
static int is_end_of_day(const struct time* time) {
    return time->hour == 24 && time->minute == 0 && time->second == 0;
}

static int is_valid(const struct time* time) {
    if (is_end_of_day(time)) return 1;
    if (time->hour < 0 || time->hour > 23) return 0;
    if (time->minute < 0 || time->minute > 59) return 0;
    return time->second >= 0 && time->second <= 59;
}

static int compare(const struct time* a, const struct time* b) {
    if (a->hour != b->hour) return a->hour < b->hour ? -1 : 1;
    if (a->minute != b->minute) return a->minute < b->minute ? -1 : 1;
    if (a->second != b->second) return a->second < b->second ? -1 : 1;
    return 0;
}

static struct time subtract(struct time later, struct time earlier) {
    if (later.second < earlier.second) {
        later.second += 60;
        later.minute--;
    }
    if (later.minute < earlier.minute) {
        later.minute += 60;
        later.hour--;
    }
    struct time span = {later.hour - earlier.hour, later.minute - earlier.minute,
                        later.second - earlier.second};
    return span;
}

enum status time_difference(struct time start, struct time end, struct time* span) {
    if (!is_valid(&start)) return BAD_START;
    if (!is_valid(&end)) return BAD_END;
    if (is_end_of_day(&start)) start.hour = 0;
    if (compare(&start, &end) > 0) end.hour += 24;
    *span = subtract(end, start);
    return DONE;
}
