/* cron EXPRESSION "YYYY-MM-DD HH:MM" prints when a cron expression next fires after that time. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LAST_YEAR 2110

enum { MINUTE, HOUR, DAY, MONTH, WEEKDAY, FIELDS };

struct schedule {
    unsigned char allowed[FIELDS][60];
    int is_star[FIELDS];
    int on_last_day;
};

struct moment {
    int year, month, day, hour, minute;
};

static const int lowest[FIELDS] = {0, 0, 1, 1, 0};
static const int highest[FIELDS] = {59, 23, 31, 12, 7};

static void fail(const char* message) {
    printf("error: %s\n", message);
    exit(1);
}

static int is_leap(int year) {
    if (year % 100 == 0) {
        return year % 400 == 0;
    }
    return year % 4 == 0;
}

static int days_in(int year, int month) {
    if (month == 2) {
        return is_leap(year) ? 29 : 28;
    }
    if (month == 4 || month == 6 || month == 9 || month == 11) {
        return 30;
    }
    return 31;
}

/* Sunday is 0. A year that starts in March has its leap day at the end. */
static int weekday_of(const struct moment* at) {
    int year = at->year;
    int month = at->month;
    if (month < 3) {
        year = year - 1;
        month = month + 12;
    }
    return (at->day + 13 * (month + 1) / 5 + year + year / 4 - year / 100 + year / 400 + 6) % 7;
}

static int read_name(const char** text, int field) {
    const char* names = "sunmontuewedthufrisat";
    if (field == MONTH) {
        names = "janfebmaraprmayjunjulaugsepoctnovdec";
    } else if (field != WEEKDAY) {
        fail("this field takes no names");
    }
    for (int at = 0; names[at] != '\0'; at += 3) {
        if (strncasecmp(*text, names + at, 3) == 0) {
            *text += 3;
            return at / 3 + lowest[field];
        }
    }
    fail("unknown name");
    return 0;
}

static int read_number(const char** text) {
    int number = 0;
    if (!isdigit((unsigned char)**text)) {
        fail("expected a number");
    }
    while (isdigit((unsigned char)**text) && number < 100) {
        number = 10 * number + *(*text)++ - '0';
    }
    return number;
}

static int read_value(const char** text, int field) {
    if (isalpha((unsigned char)**text)) {
        return read_name(text, field);
    }
    int value = read_number(text);
    if (value < lowest[field] || value > highest[field]) {
        fail("value out of range");
    }
    return value;
}

/* A range whose end lies before its start wraps round, as in fri-mon. */
static void allow(struct schedule* schedule, int field, int first, int last, int step) {
    int span = field == WEEKDAY ? 7 : highest[field] - lowest[field] + 1;
    if (last < first) {
        last = last + span;
    }
    for (int value = first; value <= last; value += step) {
        schedule->allowed[field][lowest[field] + (value - lowest[field]) % span] = 1;
    }
}

static void read_range(const char** text, struct schedule* schedule, int field) {
    int first = lowest[field];
    int last = highest[field];
    int step = 1;
    if (**text == '*') {
        ++*text;
    } else {
        first = read_value(text, field);
        if (**text == '-') {
            ++*text;
            last = read_value(text, field);
        } else if (**text != '/') {
            last = first;
        }
    }
    if (**text == '/') {
        ++*text;
        step = read_number(text);
        if (step == 0) {
            fail("a step of zero");
        }
    }
    allow(schedule, field, first, last, step);
}

static const char* expand_nickname(const char* name) {
    if (strcmp(name, "@hourly") == 0) {
        return "0 * * * *";
    }
    if (strcmp(name, "@weekly") == 0) {
        return "0 0 * * 0";
    }
    if (strcmp(name, "@yearly") != 0) {
        fail("unknown nickname");
    }
    return "0 0 1 1 *";
}

static void read_schedule(const char* text, struct schedule* schedule) {
    if (*text == '@') {
        text = expand_nickname(text);
    }
    for (int field = 0; field < FIELDS; ++field, ++text) {
        schedule->is_star[field] = *text == '*';
        for (;; ++text) {
            if (field == DAY && *text == 'L') {
                schedule->on_last_day = 1;
                ++text;
            } else {
                read_range(&text, schedule, field);
            }
            if (*text != ',') break;
        }
        if (*text != (field == WEEKDAY ? '\0' : ' ')) {
            fail("expected five fields");
        }
    }
}

/* If both the day and the weekday are restricted, either one is enough. */
static int fires_on_day(const struct schedule* schedule, const struct moment* at) {
    int by_day = schedule->allowed[DAY][at->day];
    int by_weekday = schedule->allowed[WEEKDAY][weekday_of(at)];
    if (schedule->on_last_day && at->day == days_in(at->year, at->month)) {
        by_day = 1;
    }
    if (schedule->is_star[DAY] || schedule->is_star[WEEKDAY]) {
        return by_day && by_weekday;
    }
    return by_day || by_weekday;
}

static void next_day(struct moment* at) {
    at->hour = at->minute = 0;
    if (++at->day > days_in(at->year, at->month)) {
        at->day = 1;
        if (++at->month > 12) {
            at->month = 1;
            ++at->year;
        }
    }
}

static void next_minute(struct moment* at) {
    if (++at->minute > 59) {
        at->minute = 0;
        if (++at->hour > 23) {
            next_day(at);
        }
    }
}

int main(int count, char** words) {
    struct schedule schedule = {0};
    struct moment at = {0};
    if (count != 3 || sscanf(words[2], "%4d-%2d-%2d %2d:%2d", &at.year, &at.month, &at.day,
                             &at.hour, &at.minute) != 5) {
        fail("expected an expression and a time");
    }
    if (at.year < 1970 || at.month < 1 || at.month > 12 || at.day < 1 ||
        at.day > days_in(at.year, at.month) || at.hour < 0 || at.hour > 23 || at.minute < 0 ||
        at.minute > 59) {
        fail("no such time");
    }
    read_schedule(words[1], &schedule);
    next_minute(&at);
    while (at.year <= LAST_YEAR) {
        if (!schedule.allowed[MONTH][at.month] || !fires_on_day(&schedule, &at)) {
            next_day(&at);
        } else if (!schedule.allowed[HOUR][at.hour] || !schedule.allowed[MINUTE][at.minute]) {
            next_minute(&at);
        } else {
            printf("%d-%02d-%02d %02d:%02d\n", at.year, at.month, at.day, at.hour, at.minute);
            return 0;
        }
    }
    printf("never\n");
    return 0;
}
