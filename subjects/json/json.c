/* Whether a text is one JSON value. Each function returns the end of what it read, or null. */
#include <ctype.h>
#include <string.h>

enum { DEEPEST = 4 };

static const char* value(const char* at, int depth);

static const char* skip_space(const char* at) {
    while (*at == ' ' || *at == '\t' || *at == '\n' || *at == '\r') at++;
    return at;
}

static const char* digits(const char* at) {
    if (*at < '0' || *at > '9') return NULL;
    while (*at >= '0' && *at <= '9') at++;
    return at;
}

static const char* number(const char* at) {
    if (*at == '-') at++;
    at = *at == '0' ? at + 1 : digits(at);
    if (at != NULL && *at == '.') at = digits(at + 1);
    if (at != NULL && (*at == 'e' || *at == 'E')) {
        at++;
        if (*at == '+' || *at == '-') at++;
        at = digits(at);
    }
    return at;
}

static const char* string(const char* at) {
    if (*at != '"') return NULL;
    for (at++; *at != '"'; at++) {
        if ((unsigned char)*at < 0x20) return NULL;
        if (*at != '\\') continue;
        at++;
        if (*at == 'u') {
            for (int i = 0; i < 4; i++) {
                if (!isxdigit((unsigned char)*++at)) return NULL;
            }
        } else if (*at == '\0' || strchr("\"\\/bfnrt", *at) == NULL) {
            return NULL;
        }
    }
    return at + 1;
}

static const char* members(const char* at, char closer, int depth) {
    if (depth == DEEPEST) return NULL;
    at = skip_space(at);
    if (*at == closer) return at + 1;
    for (;;) {
        if (closer == '}') {
            at = string(skip_space(at));
            if (at == NULL) return NULL;
            at = skip_space(at);
            if (*at++ != ':') return NULL;
        }
        at = value(at, depth + 1);
        if (at == NULL) return NULL;
        at = skip_space(at);
        if (*at == closer) return at + 1;
        if (*at++ != ',') return NULL;
    }
}

static const char* value(const char* at, int depth) {
    at = skip_space(at);
    switch (*at) {
        case '{':
            return members(at + 1, '}', depth);
        case '[':
            return members(at + 1, ']', depth);
        case '"':
            return string(at);
        default:
            if (strncmp(at, "true", 4) == 0 || strncmp(at, "null", 4) == 0) return at + 4;
            if (strncmp(at, "false", 5) == 0) return at + 5;
            return number(at);
    }
}

int is_json(const char* text) {
    const char* end = value(text, 0);
    return end != NULL && *skip_space(end) == '\0';
}
