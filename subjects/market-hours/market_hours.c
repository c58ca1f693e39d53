/* Whether a stock exchange in central Europe is open at a Unix time. It trades on weekdays from
 * 9:00 to 17:30 local time, and closes for Easter, 1 May and the end of the year. */

enum state { OUT_OF_RANGE, WEEKEND, HOLIDAY, CLOSED, AUCTION, OPEN };
enum { HOUR = 3600, DAY = 24 * HOUR, THURSDAY = 4, SATURDAY = 6, SUNDAY = 0 };

struct civil {
    int year, month, day, day_of_year, weekday;
};

static int is_leap(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

static struct civil civil_of(long days) {
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    struct civil date = {1970, 1, 1, 0, (int)((days + THURSDAY) % 7)};
    while (days >= 365 + is_leap(date.year)) days -= 365 + is_leap(date.year++);
    date.day_of_year = (int)days + 1;
    for (;; date.month++) {
        const int length = lengths[date.month - 1] + (date.month == 2 && is_leap(date.year));
        if (days < length) break;
        days -= length;
    }
    date.day = (int)days + 1;
    return date;
}

/* Gauss's rule, as a day of the year. */
static int easter(int year) {
    const int century = year / 100;
    const int moon = (15 + century - (8 * century + 13) / 25 - century / 4) % 30;
    const int d = (19 * (year % 19) + moon) % 30;
    const int e = (2 * (year % 4) + 4 * (year % 7) + 6 * d + (4 + century - century / 4) % 7) % 7;
    int in_march = 22 + d + e;
    if (e == 6 && (d == 29 || (d == 28 && year % 19 > 10))) in_march -= 7;
    return 59 + is_leap(year) + in_march;
}

/* From 1:00 UTC on the last Sunday of March to the same in October. */
static int is_summer(long time) {
    const struct civil utc = civil_of(time / DAY);
    if (utc.month != 3 && utc.month != 10) return utc.month > 3 && utc.month < 10;
    int has_changed = utc.day - utc.weekday >= 25;
    if (has_changed && utc.weekday == SUNDAY) has_changed = time % DAY >= HOUR;
    return utc.month == 3 ? has_changed : !has_changed;
}

static int is_holiday(struct civil date) {
    const int after_easter = date.day_of_year - easter(date.year);
    if (after_easter == -2 || after_easter == 1) return 1;
    if (date.day == 1) return date.month == 1 || date.month == 5;
    return date.month == 12 && ((date.day >= 24 && date.day <= 26) || date.day == 31);
}

enum state market_state(long time) {
    if (time < 0 || time >= 4133980800L) return OUT_OF_RANGE;
    const long local = time + (is_summer(time) ? 2 * HOUR : HOUR);
    const struct civil date = civil_of(local / DAY);
    if (date.weekday == SATURDAY || date.weekday == SUNDAY) return WEEKEND;
    if (is_holiday(date)) return HOLIDAY;
    const int minute = (int)(local % DAY / 60);
    const int closing = date.month == 12 && date.day == 30 ? 14 * 60 : 17 * 60 + 30;
    if (minute < 8 * 60 + 50 || minute >= closing + 5) return CLOSED;
    if (minute < 9 * 60 || minute >= closing || minute == 13 * 60) return AUCTION;
    return OPEN;
}
