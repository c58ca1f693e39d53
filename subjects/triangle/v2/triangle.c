/* Classifies a triangle by the lengths of its sides and by its largest angle. */

enum shape { NOT_A_TRIANGLE, SCALENE, ISOSCELES, EQUILATERAL };
enum angle { ACUTE = 0, RIGHT = 4, OBTUSE = 8 };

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

static enum angle largest_angle(long a, long b, long c) {
    if (a * a + b * b == c * c) return RIGHT;
    if (a * a + b * b < c * c) return OBTUSE;
    return ACUTE;
}

int classify(int a, int b, int c) {
    order(&a, &b);
    order(&b, &c);
    order(&a, &b);
    if (!is_triangle(a, b, c)) return NOT_A_TRIANGLE;
    enum shape shape = shape_by_sides(a, b, c);
    if (shape == EQUILATERAL) return shape;
    return (int)shape + (int)largest_angle(a, b, c);
}
