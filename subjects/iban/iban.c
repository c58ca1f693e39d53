/* Validates an international bank account number, which may have a space after each fourth
 * character. */
#include <string.h>

enum verdict {
    VALID,
    BAD_CHARACTER,
    BAD_SPACE,
    TOO_SHORT,
    UNKNOWN_COUNTRY,
    BAD_LENGTH,
    BAD_FORMAT,
    BAD_CHECKSUM
};

enum { LONGEST = 28 };

/* After the check digits come so many letters, and then digits. */
static const struct country {
    char code[3];
    int length;
    int letters;
} countries[] = {{"BE", 16, 0}, {"DE", 22, 0}, {"GB", 22, 4}, {"NL", 18, 4}, {"NO", 15, 0}};

static int is_digit(char c) { return c >= '0' && c <= '9'; }
static int is_capital(char c) { return c >= 'A' && c <= 'Z'; }

static const struct country* find_country(const char* iban) {
    for (size_t i = 0; i < sizeof countries / sizeof *countries; i++) {
        if (strncmp(iban, countries[i].code, 2) == 0) return &countries[i];
    }
    return NULL;
}

static int remainder_of(const char* iban, int length) {
    int remainder = 0;
    for (int i = 0; i < length; i++) {
        const char c = iban[(i + 4) % length];
        remainder = is_digit(c) ? remainder * 10 + (c - '0') : remainder * 100 + (c - 'A' + 10);
        remainder %= 97;
    }
    return remainder;
}

enum verdict check_iban(const char* text) {
    char iban[LONGEST];
    int length = 0;
    for (; *text != '\0'; text++) {
        char c = *text;
        if (c == ' ') {
            if (length == 0 || length % 4 != 0 || text[1] == ' ') return BAD_SPACE;
            continue;
        }
        if (c >= 'a' && c <= 'z') c -= 'a' - 'A';
        if (!is_digit(c) && !is_capital(c)) return BAD_CHARACTER;
        if (length == LONGEST) return BAD_LENGTH;
        iban[length++] = c;
    }
    if (length < 5) return TOO_SHORT;
    const struct country* country = find_country(iban);
    if (country == NULL) return UNKNOWN_COUNTRY;
    if (length != country->length) return BAD_LENGTH;
    for (int i = 2; i < length; i++) {
        const int wants_letter = i >= 4 && i < 4 + country->letters;
        if (wants_letter ? !is_capital(iban[i]) : !is_digit(iban[i])) return BAD_FORMAT;
    }
    return remainder_of(iban, length) == 1 ? VALID : BAD_CHECKSUM;
}
