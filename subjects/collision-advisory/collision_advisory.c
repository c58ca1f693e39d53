/* Advises a pilot about one other aircraft. Altitudes are in feet, their rates in feet a minute,
 * the range in metres and the closing speed in metres a second. */
#include <stdbool.h>
#include <stdlib.h>

enum advice { INVALID, CLEAR, TRAFFIC, HOLD, CLIMB, DESCEND, CLIMB_HARD, DESCEND_HARD };
enum intent { NO_INTENT, WILL_CLIMB, WILL_DESCEND };

struct aircraft {
    int altitude;
    int rate;
    unsigned address;
    bool reports_altitude;
};

enum { CEILING = 45000, GROUND_MARGIN = 1100, USUAL_RATE = 1500 };

static bool is_plausible(const struct aircraft* plane) {
    return plane->altitude >= -1000 && plane->altitude <= 60000 && plane->rate > -10000 &&
           plane->rate < 10000;
}

static int warning_seconds(int altitude) {
    if (altitude < 2350) return 15;
    if (altitude < 5000) return 20;
    if (altitude < 10000) return 25;
    return altitude < 20000 ? 30 : 35;
}

/* How far above the other we would pass at this rate. */
static int clearance(const struct aircraft* own, const struct aircraft* other, int rate,
                     int seconds) {
    return own->altitude - other->altitude + (rate - other->rate) * seconds / 60;
}

static enum advice resolve(const struct aircraft* own, const struct aircraft* other,
                           enum intent intent, int seconds) {
    const int needed = own->altitude > 20000 ? 600 : 350;
    const int above = clearance(own, other, USUAL_RATE, seconds);
    const int below = -clearance(own, other, -USUAL_RATE, seconds);
    bool climbs = above > below || (above == below && own->address < other->address);
    if (intent != NO_INTENT && other->address < own->address) climbs = intent == WILL_DESCEND;
    if (climbs && own->altitude >= CEILING) return HOLD;
    if (!climbs && own->altitude < GROUND_MARGIN) return HOLD;
    if (climbs) return above >= needed ? CLIMB : CLIMB_HARD;
    return below >= needed ? DESCEND : DESCEND_HARD;
}

enum advice advise(struct aircraft own, struct aircraft other, enum intent intent, int range,
                   int closing) {
    if (!is_plausible(&own) || !is_plausible(&other) || range < 0) return INVALID;
    if (own.address == other.address || closing > 700) return INVALID;
    if (closing <= 0) return range < 400 ? TRAFFIC : CLEAR;
    const int seconds = range / closing;
    const int warning = warning_seconds(own.altitude);
    if (seconds > warning + 15) return CLEAR;
    if (!own.reports_altitude || !other.reports_altitude) return TRAFFIC;
    const int miss = abs(clearance(&own, &other, own.rate, seconds));
    if (miss > 850) return CLEAR;
    if (seconds > warning || miss > 600) return TRAFFIC;
    return resolve(&own, &other, intent, seconds);
}
