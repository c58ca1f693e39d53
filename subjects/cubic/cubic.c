/* The distinct real roots of a x^3 + b x^2 + c x + d, in rising order. Returns how many. */
#include <math.h>

enum { ALL_NUMBERS = -1, OUT_OF_RANGE = -2 };

static int solve_quadratic(double a, double b, double c, double* roots) {
    if (a == 0) {
        if (b == 0) return c == 0 ? ALL_NUMBERS : 0;
        roots[0] = -c / b;
        return 1;
    }
    const double discriminant = b * b - 4 * a * c;
    if (discriminant < 0) return 0;
    if (discriminant == 0) {
        roots[0] = -b / (2 * a);
        return 1;
    }
    /* The form that subtracts no nearly equal numbers. */
    const double q = b < 0 ? (sqrt(discriminant) - b) / 2 : -(sqrt(discriminant) + b) / 2;
    roots[0] = q / a;
    roots[1] = c / q;
    return 2;
}

/* Of t^3 + p t + q. */
static int solve_depressed(double p, double q, double* roots) {
    if (fabs(p) > 1e100 || fabs(q) > 1e150) return OUT_OF_RANGE;
    const double cube = p * p * p / 27, square = q * q / 4;
    if (fabs(cube + square) <= 1e-12 * square) {
        if (p == 0) {
            roots[0] = 0;
            return 1;
        }
        roots[0] = 3 * q / p;
        roots[1] = -roots[0] / 2;
        return 2;
    }
    if (cube + square > 0) {
        const double u = cbrt(fabs(q) / 2 + sqrt(cube + square));
        roots[0] = q > 0 ? p / (3 * u) - u : u - p / (3 * u);
        return 1;
    }
    const double radius = 2 * sqrt(-p / 3), angle = acos(3 * q / (p * radius)) / 3;
    for (int k = 0; k < 3; k++) roots[k] = radius * cos(angle - 2 * M_PI * k / 3);
    return 3;
}

static int sort_distinct(double* roots, int count) {
    for (int i = 0; i + 1 < count; i++) {
        if (roots[i] == roots[i + 1]) {
            roots[i] = roots[--count];
            i = -1;
        } else if (roots[i] > roots[i + 1]) {
            const double larger = roots[i];
            roots[i] = roots[i + 1];
            roots[i + 1] = larger;
            i = -1;
        }
    }
    return count;
}

int solve_cubic(double a, double b, double c, double d, double roots[3]) {
    if (fabs(a) + fabs(b) + fabs(c) + fabs(d) > 1e50) return OUT_OF_RANGE;
    if (a == 0) return sort_distinct(roots, solve_quadratic(b, c, d, roots));
    if (d == 0) {
        roots[0] = 0;
        return sort_distinct(roots, 1 + solve_quadratic(a, b, c, roots + 1));
    }
    const double shift = b / (3 * a);
    const double p = c / a - 3 * shift * shift;
    const double q = d / a - shift * c / a + 2 * shift * shift * shift;
    if (isnan(p) || isnan(q)) return OUT_OF_RANGE;
    const int count = solve_depressed(p, q, roots);
    for (int i = 0; i < count; i++) roots[i] -= shift;
    return sort_distinct(roots, count);
}
