/* The status with which a small file server answers the first line of an HTTP request. */
#include <string.h>

enum method { UNKNOWN, GET, HEAD, PUT, DELETE, OPTIONS };
enum { LONGEST_PATH = 16 };

static enum method read_method(const char** line) {
    static const char* const names[] = {"", "GET", "HEAD", "PUT", "DELETE", "OPTIONS"};
    for (int method = GET; method <= OPTIONS; method++) {
        const size_t length = strlen(names[method]);
        if (strncmp(*line, names[method], length) == 0 && (*line)[length] == ' ') {
            *line += length + 1;
            return method;
        }
    }
    return UNKNOWN;
}

static int hex_value(char c) {
    if (c >= '0' && c <= '9') return c - '0';
    if (c >= 'a' && c <= 'f') return c - 'a' + 10;
    if (c >= 'A' && c <= 'F') return c - 'A' + 10;
    return -1;
}

/* Returns 0, or the status of the failure. */
static int read_path(const char** line, char* path) {
    const char* at = *line;
    int length = 0;
    for (; *at != ' ' && *at != '?'; at++) {
        int c = (unsigned char)*at;
        if (c < ' ' || c > '~') return 400;
        if (c == '%') {
            if (hex_value(at[1]) < 0 || hex_value(at[2]) < 0) return 400;
            c = 16 * hex_value(at[1]) + hex_value(at[2]);
            if (c == 0) return 400;
            at += 2;
        }
        if (length == LONGEST_PATH) return 414;
        path[length++] = (char)c;
    }
    path[length] = '\0';
    while (*at != ' ' && *at != '\0') at++;
    *line = at;
    return 0;
}

int route(const char* line, int is_signed_in) {
    const enum method method = read_method(&line);
    if (method == UNKNOWN) return 501;
    char path[LONGEST_PATH + 1];
    const int failure = read_path(&line, path);
    if (failure != 0) return failure;
    if (strncmp(line, " HTTP/", 6) != 0) return 400;
    if (strcmp(line + 6, "1.1") != 0 && strcmp(line + 6, "1.0") != 0) return 505;
    if (strcmp(path, "*") == 0) return method == OPTIONS ? 204 : 400;
    if (path[0] != '/' || strstr(path, "/..") != NULL) return 400;
    if (strncmp(path, "/files/", 7) == 0) {
        if (method == GET || method == HEAD) return 200;
        if (!is_signed_in) return 401;
        return method == PUT ? 201 : 204;
    }
    if (strcmp(path, "/") == 0) return method == GET ? 302 : 405;
    return 404;
}
