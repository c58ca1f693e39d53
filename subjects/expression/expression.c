/* Evaluates an expression of whole numbers with + - * / % ^, brackets, abs(x) and max(x,y). */
#include <limits.h>
#include <string.h>

enum error { NO_ERROR, SYNTAX, UNBALANCED, DIVISION_BY_ZERO, NEGATIVE_POWER, TOO_LARGE };

struct parser {
    const char* at;
    enum error error;
};

static long sum(struct parser* parser);

static long fail(struct parser* parser, enum error error) {
    if (parser->error == NO_ERROR) parser->error = error;
    return 0;
}

static long checked(struct parser* parser, long value) {
    return value > INT_MAX || value < INT_MIN ? fail(parser, TOO_LARGE) : value;
}

static long sum_until(struct parser* parser, char closer) {
    const long value = sum(parser);
    if (*parser->at != closer) return fail(parser, UNBALANCED);
    parser->at++;
    return value;
}

static long atom(struct parser* parser) {
    while (*parser->at == ' ') parser->at++;
    if (*parser->at == '(') {
        parser->at++;
        return sum_until(parser, ')');
    }
    if (*parser->at == '-') {
        parser->at++;
        return checked(parser, -atom(parser));
    }
    if (strncmp(parser->at, "abs(", 4) == 0) {
        parser->at += 4;
        const long value = sum_until(parser, ')');
        return checked(parser, value < 0 ? -value : value);
    }
    if (strncmp(parser->at, "max(", 4) == 0) {
        parser->at += 4;
        const long first = sum_until(parser, ',');
        const long second = sum_until(parser, ')');
        return first > second ? first : second;
    }
    if (*parser->at < '0' || *parser->at > '9') return fail(parser, SYNTAX);
    long value = 0;
    while (*parser->at >= '0' && *parser->at <= '9')
        value = checked(parser, 10 * value + (*parser->at++ - '0'));
    return value;
}

static long power(struct parser* parser) {
    const long base = atom(parser);
    if (*parser->at != '^') return base;
    parser->at++;
    long exponent = power(parser);
    if (exponent < 0) return fail(parser, NEGATIVE_POWER);
    if (exponent > 64) return fail(parser, TOO_LARGE);
    long value = 1;
    while (exponent-- > 0) value = checked(parser, value * base);
    return value;
}

static long product(struct parser* parser) {
    long value = power(parser);
    while (*parser->at == '*' || *parser->at == '/' || *parser->at == '%') {
        const char sign = *parser->at++;
        const long right = power(parser);
        if (sign == '*') {
            value = checked(parser, value * right);
        } else if (right == 0) {
            return fail(parser, DIVISION_BY_ZERO);
        } else {
            value = checked(parser, sign == '/' ? value / right : value % right);
        }
    }
    return value;
}

static long sum(struct parser* parser) {
    long value = product(parser);
    while (*parser->at == '+' || *parser->at == '-') {
        const int adds = *parser->at++ == '+';
        const long right = product(parser);
        value = checked(parser, adds ? value + right : value - right);
    }
    return value;
}

enum error evaluate(const char* text, int* result) {
    struct parser parser = {text, NO_ERROR};
    *result = (int)sum(&parser);
    if (*parser.at != '\0') fail(&parser, *parser.at == ')' ? UNBALANCED : SYNTAX);
    return parser.error;
}
