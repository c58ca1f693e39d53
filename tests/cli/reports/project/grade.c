#include "grade.h"

char grade(int points) {
    if (points >= PASS_MARK) {
        return 'P';
    }
    return 'F';
}

int bonus(int points) {
    int extra = points / 10;
    return points + extra;
}
