/* Classifies a triangle by the lengths of its sides. */

enum shape { NOT_A_TRIANGLE, SCALENE, ISOSCELES, EQUILATERAL };

static void order(int* low, int* high) {
    if (*low > *high) {
        int larger = *low;
        *low = *high;
        *high = larger;
    }
}

/* The sides are in ascending order. */
static int is_triangle(int a, int b, int c) {
    if (a <= 0) return 0;
    return a + b > c;
}

static enum shape shape_by_sides(int a, int b, int c) {
    if (a == b && b == c) return EQUILATERAL;
    if (a == b || b == c) return ISOSCELES;
    return SCALENE;
}

int classify(int a, int b, int c) {
    order(&a, &b);
    order(&b, &c);
    order(&a, &b);
    if (!is_triangle(a, b, c)) return NOT_A_TRIANGLE;
    return shape_by_sides(a, b, c);
}
