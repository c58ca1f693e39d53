/* Checks a 3 by 3 square, given row by row: the digits 1 to 9, with every row, column and diagonal
 * summing to 15. */

enum verdict { MAGIC, BAD_DIGITS, BAD_ROW, BAD_COLUMN, BAD_DIAGONAL };
enum { SIDE = 3, CELLS = 9, TOTAL = 15 };

static int has_each_digit(const int* cells) {
    int seen[CELLS + 1] = {0};
    for (int i = 0; i < CELLS; i++) {
        if (cells[i] < 1 || cells[i] > CELLS) return 0;
        if (seen[cells[i]]) return 0;
        seen[cells[i]] = 1;
    }
    return 1;
}

static int line_sum(const int* cells, int first, int step) {
    return cells[first] + cells[first + step] + cells[first + 2 * step];
}

static int rows_add_up(const int* cells) {
    for (int row = 0; row < SIDE; row++) {
        if (line_sum(cells, row * SIDE, 1) != TOTAL) return 0;
    }
    return 1;
}

static int columns_add_up(const int* cells) {
    for (int column = 0; column < SIDE; column++) {
        if (line_sum(cells, column, SIDE) != TOTAL) return 0;
    }
    return 1;
}

static int diagonals_add_up(const int* cells) {
    if (line_sum(cells, 0, SIDE + 1) != TOTAL) return 0;
    return line_sum(cells, SIDE - 1, SIDE - 1) == TOTAL;
}

enum verdict check_square(const int cells[CELLS]) {
    if (!has_each_digit(cells)) return BAD_DIGITS;
    if (!rows_add_up(cells)) return BAD_ROW;
    if (!columns_add_up(cells)) return BAD_COLUMN;
    if (!diagonals_add_up(cells)) return BAD_DIAGONAL;
    return MAGIC;
}
