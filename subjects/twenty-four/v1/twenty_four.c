/* The 24 game: can four cards, each used once, make 24 with +, -, *, / and brackets?
 * Every intermediate result must be a whole number. */

enum operation { ADD, SUBTRACT, MULTIPLY, DIVIDE };
enum { CARDS = 4, GOAL = 24, NONE = -1 };

static int is_card(int value) { return value >= 1 && value <= 13; }

/* a is at least b, so no result is negative. */
static int apply(enum operation operation, int a, int b) {
    switch (operation) {
        case ADD:
            return a + b;
        case SUBTRACT:
            return a - b;
        case MULTIPLY:
            return a * b;
        default:
            if (b == 0 || a % b != 0) return NONE;
            return a / b;
    }
}

static int can_reach_goal(const int* numbers, int count);

/* rest has room for one more number. */
static int try_pair(int a, int b, int* rest, int count) {
    if (a < b) return try_pair(b, a, rest, count);
    for (int operation = ADD; operation <= DIVIDE; operation++) {
        rest[count] = apply(operation, a, b);
        if (rest[count] != NONE && can_reach_goal(rest, count + 1)) return 1;
    }
    return 0;
}

static int copy_others(const int* numbers, int count, int first, int second, int* rest) {
    int copied = 0;
    for (int i = 0; i < count; i++) {
        if (i != first && i != second) rest[copied++] = numbers[i];
    }
    return copied;
}

static int can_reach_goal(const int* numbers, int count) {
    if (count == 1) return numbers[0] == GOAL;
    int rest[CARDS];
    for (int first = 0; first < count; first++) {
        for (int second = first + 1; second < count; second++) {
            int others = copy_others(numbers, count, first, second, rest);
            if (try_pair(numbers[first], numbers[second], rest, others)) return 1;
        }
    }
    return 0;
}

/* 1 if the hand makes 24, 0 if not, -1 if it is no hand. */
int twenty_four(int a, int b, int c, int d) {
    if (!is_card(a) || !is_card(b) || !is_card(c) || !is_card(d)) return -1;
    int cards[CARDS] = {a, b, c, d};
    return can_reach_goal(cards, CARDS);
}
