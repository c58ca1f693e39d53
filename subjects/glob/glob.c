/* Shell patterns: * and ? stay inside one part of a path and do not match its leading dot, ** goes
 * anywhere, [a-z] and [!a-z] are sets, and a backslash quotes. */
#include <stdbool.h>
#include <stddef.h>

/* `set` follows the bracket. Returns the end of the set, or null if it has none. */
static const char* match_set(const char* set, char c, bool* matches) {
    const bool negated = *set == '!' || *set == '^';
    if (negated) set++;
    bool found = false;
    const char* const first = set;
    for (; *set != ']' || set == first; set++) {
        if (*set == '\0') return NULL;
        if (set[1] == '-' && set[2] != ']' && set[2] != '\0') {
            if (c >= set[0] && c <= set[2]) found = true;
            set += 2;
        } else if (*set == c) {
            found = true;
        }
    }
    *matches = found != negated;
    return set;
}

static bool match(const char* pattern, const char* path, bool starts_part) {
    for (; *pattern != '\0'; pattern++, starts_part = *path++ == '/') {
        const bool is_hidden = starts_part && *path == '.';
        if (*pattern == '*') {
            const bool goes_anywhere = pattern[1] == '*';
            if (is_hidden && !goes_anywhere) return false;
            while (*pattern == '*') pattern++;
            for (; !match(pattern, path, starts_part); starts_part = *path++ == '/') {
                if (*path == '\0' || (*path == '/' && !goes_anywhere)) return false;
            }
            return true;
        }
        if (*path == '\0') return false;
        if (*pattern == '?') {
            if (*path == '/' || is_hidden) return false;
            continue;
        }
        bool in_set;
        const char* const end = *pattern == '[' ? match_set(pattern + 1, *path, &in_set) : NULL;
        if (end != NULL) {
            if (!in_set || *path == '/' || is_hidden) return false;
            pattern = end;
            continue;
        }
        if (*pattern == '\\' && pattern[1] != '\0') pattern++;
        if (*pattern != *path) return false;
    }
    return *path == '\0';
}

bool glob_matches(const char* pattern, const char* path) { return match(pattern, path, true); }
