#ifndef TALLY_H
#define TALLY_H

enum { MOST_FIELDS = 8 };

struct total {
    char* key;
    long sum;
    long rows;
};

struct totals {
    struct total* items;
    int count;
};

static inline int is_blank(char c) { return c == ' ' || c == '\t'; }

/* Cuts the line in place. Returns how many fields it has. */
int split_fields(char* line, char separator, char** fields);
/* Returns 0 unless the whole text is a number. */
int read_amount(const char* text, long* amount);

void add_amount(struct totals* totals, const char* key, long amount);
void sort_by_sum(struct totals* totals);

#endif
