#include <string.h>

#include "tally.h"

int split_fields(char* line, char separator, char** fields) {
    int count = 0;
    while (count < MOST_FIELDS) {
        while (is_blank(*line)) ++line;
        fields[count] = line;
        if (*line == '"') {
            fields[count] = line + 1;
            line = strchr(line + 1, '"');
            if (line == NULL) return -1;
            *line++ = '\0';
        }
        ++count;
        line = strchr(line, separator);
        if (line == NULL || separator == '\0') break;
        *line++ = '\0';
    }
    return count;
}

int read_amount(const char* text, long* amount) {
    const int negative = *text == '-';
    long value = 0;
    int digits = 0;
    for (text += negative; *text >= '0' && *text <= '9'; ++text) {
        if (++digits > 9) return 0;
        value = 10 * value + (*text - '0');
    }
    while (is_blank(*text)) ++text;
    *amount = negative ? -value : value;
    return digits > 0 && *text == '\0';
}
