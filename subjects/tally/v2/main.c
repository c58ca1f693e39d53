/* tally [-Hms] [-d SEPARATOR] [-c COLUMN] [-n ROWS] [-o OUTPUT] [TABLE] */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tally.h"

struct options {
    char separator;
    int column;
    int top;
    int has_header;
    int sorts;
    int shows_means;
    const char* output;
};

static int line_number;

static void fail(const char* why) {
    fprintf(stderr, "tally: line %d: %s\n", line_number, why);
    exit(1);
}

static struct options read_options(int count, char** words) {
    struct options options = {.separator = ',', .column = 2, .top = 1000};
    for (int letter; (letter = getopt(count, words, "Hmsc:d:n:o:")) != -1;) {
        switch (letter) {
            case 'H':
                options.has_header = 1;
                break;
            case 'm':
                options.shows_means = 1;
                break;
            case 's':
                options.sorts = 1;
                break;
            case 'c':
                options.column = atoi(optarg);
                break;
            case 'd':
                options.separator = optarg[0];
                break;
            case 'n':
                options.top = atoi(optarg);
                break;
            case 'o':
                options.output = optarg;
                break;
            default:
                exit(2);
        }
    }
    if (options.column < 2) fail("the first column holds the keys");
    return options;
}

static void read_table(const struct options* options, struct totals* totals) {
    char line[256];
    while (fgets(line, sizeof line, stdin) != NULL) {
        line[strcspn(line, "\n")] = '\0';
        if (++line_number == 1 && options->has_header) continue;
        if (line[0] == '\0' || line[0] == '#') continue;
        char* fields[MOST_FIELDS];
        const int count = split_fields(line, options->separator, fields);
        if (count < 0) fail("a quote is not closed");
        if (count < options->column) fail("too few columns");
        long amount = 0;
        if (!read_amount(fields[options->column - 1], &amount)) fail("not a number");
        add_amount(totals, fields[0], amount);
    }
}

static void print_totals(const struct options* options, const struct totals* totals) {
    for (int i = 0; i < totals->count && i < options->top; ++i) {
        const struct total* const total = totals->items + i;
        printf("%s %ld\n", total->key,
               options->shows_means ? total->sum / total->rows : total->sum);
    }
}

int main(int count, char** words) {
    const struct options options = read_options(count, words);
    if (optind < count && freopen(words[optind], "r", stdin) == NULL) fail("no such table");
    struct totals totals = {NULL, 0};
    read_table(&options, &totals);
    if (options.sorts) sort_by_sum(&totals);
    if (options.output != NULL && freopen(options.output, "w", stdout) == NULL) fail("no output");
    print_totals(&options, &totals);
    return 0;
}
