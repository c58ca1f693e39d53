/* What a ship must do about another one, if both hold their courses. Units are metres and seconds.
 */
#include <math.h>

struct ship {
    double x, y, vx, vy, radius;
};

enum duty { NONE, WATCH, STAND_ON, GIVE_WAY, BOTH_TURN, EVADE, COLLIDED };

static const double horizon = 1200, safe_gap = 500, steerage = 0.25;

static double speed(const struct ship* ship) {
    return sqrt(ship->vx * ship->vx + ship->vy * ship->vy);
}

/* The cosine of the angle between a ship's course and a direction. */
static double ahead(const struct ship* ship, double dx, double dy) {
    return (ship->vx * dx + ship->vy * dy) / (speed(ship) * sqrt(dx * dx + dy * dy));
}

static enum duty right_of_way(const struct ship* own, const struct ship* other, double dx,
                              double dy) {
    if (speed(other) < steerage) return speed(own) < steerage ? WATCH : GIVE_WAY;
    if (speed(own) < steerage) return STAND_ON;
    const double seen = ahead(own, dx, dy);
    const double seen_by_other = ahead(other, -dx, -dy);
    if (seen > 0.9945 && seen_by_other > 0.9945) return BOTH_TURN;
    if (seen_by_other < -0.3827) return GIVE_WAY;
    if (seen < -0.3827) return STAND_ON;
    return own->vx * dy - own->vy * dx < 0 ? GIVE_WAY : STAND_ON;
}

enum duty encounter(const struct ship* own, const struct ship* other) {
    const double dx = other->x - own->x, dy = other->y - own->y;
    const double vx = other->vx - own->vx, vy = other->vy - own->vy;
    const double touching = own->radius + other->radius;
    const double range = sqrt(dx * dx + dy * dy);
    if (range <= touching) return COLLIDED;
    const double relative = vx * vx + vy * vy;
    if (relative < 1e-6) return range < touching + safe_gap ? WATCH : NONE;
    const double time = -(dx * vx + dy * vy) / relative;
    if (time < 0 || time > horizon) return NONE;
    const double gap = fabs(dx * vy - dy * vx) / sqrt(relative) - touching;
    if (gap >= safe_gap) return gap < 2 * safe_gap ? WATCH : NONE;
    if (gap <= 0 && time < 30) return EVADE;
    return right_of_way(own, other, dx, dy);
}
