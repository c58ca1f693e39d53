/* The day after a date. Dates up to 4 October 1582 are Julian; the next day was 15 October. There
 * is no year 0. */

struct date {
    int year, month, day;
};

enum status { OK, BAD_YEAR, BAD_MONTH, BAD_DAY, SKIPPED_DAY, END_OF_CALENDAR };
enum { FIRST_YEAR = -4713, LAST_YEAR = 9999, REFORM_YEAR = 1582, OCTOBER = 10 };

static int is_leap(int year) {
    if (year < 0) year++;
    if (year % 4 != 0) return 0;
    if (year <= REFORM_YEAR) return 1;
    return year % 100 != 0 || year % 400 == 0;
}

static int days_in(int year, int month) {
    switch (month) {
        case 2:
            return is_leap(year) ? 29 : 28;
        case 4:
        case 6:
        case 9:
        case 11:
            return 30;
        default:
            return 31;
    }
}

enum status next_date(struct date today, struct date* next) {
    if (today.year < FIRST_YEAR || today.year > LAST_YEAR || today.year == 0) return BAD_YEAR;
    if (today.month < 1 || today.month > 12) return BAD_MONTH;
    if (today.day < 1 || today.day > days_in(today.year, today.month)) return BAD_DAY;
    *next = today;
    if (today.year == REFORM_YEAR && today.month == OCTOBER) {
        if (today.day > 4 && today.day < 15) return SKIPPED_DAY;
        if (today.day == 4) {
            next->day = 15;
            return OK;
        }
    }
    if (today.day < days_in(today.year, today.month)) {
        next->day++;
        return OK;
    }
    next->day = 1;
    if (today.month < 12) {
        next->month++;
        return OK;
    }
    if (today.year == LAST_YEAR) return END_OF_CALENDAR;
    next->month = 1;
    next->year = today.year == -1 ? 1 : today.year + 1;
    return OK;
}
