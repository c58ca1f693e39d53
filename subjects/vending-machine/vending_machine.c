/* A vending machine, from a morning's refill through a sequence of events. Returns the cents that
 * it has taken, or -1 if it has locked itself. */

enum event { NICKEL, DIME, QUARTER, DOLLAR, WATER, JUICE, COFFEE, REFUND, DOOR, KEY, TIMEOUT };
enum mode { IDLE, PAYING, BREWING, UNLOCKED, SERVICE, LOCKED };
enum { DRINKS = 3, MOST_CREDIT = 200, MOST_ALARMS = 3 };

static const int worth[] = {5, 10, 25, 100};
static const int price[DRINKS] = {65, 120, 135};

struct machine {
    enum mode mode;
    int credit, takings, change, alarms, sold;
    int stock[DRINKS];
};

static enum mode sell(struct machine* machine, int drink) {
    if (machine->stock[drink] == 0) return PAYING;
    /* Every fourth drink costs half. */
    const int cost = machine->sold % 4 == 3 ? price[drink] / 10 * 5 : price[drink];
    if (machine->credit < cost) return PAYING;
    const int change = machine->credit - cost;
    if (change > machine->change) return PAYING;
    if (change == 0 && machine->alarms > 0) machine->alarms--;
    machine->change -= change;
    machine->takings += cost;
    machine->credit = 0;
    machine->stock[drink]--;
    machine->sold++;
    return drink == COFFEE - WATER ? BREWING : IDLE;
}

static enum mode serve_customer(struct machine* machine, enum event event) {
    if (event <= DOLLAR) {
        if (machine->credit + worth[event] > MOST_CREDIT) return PAYING;
        machine->credit += worth[event];
        if (event != DOLLAR) machine->change += worth[event];
        return PAYING;
    }
    if (event == DOOR) return ++machine->alarms == MOST_ALARMS ? LOCKED : machine->mode;
    if (machine->mode == IDLE) return event == KEY ? UNLOCKED : IDLE;
    if (event <= COFFEE) return sell(machine, event - WATER);
    if (event == KEY || machine->credit > machine->change) return PAYING;
    machine->change -= machine->credit;
    machine->credit = 0;
    return IDLE;
}

static enum mode handle(struct machine* machine, enum event event) {
    switch (machine->mode) {
        case BREWING:
            return event == TIMEOUT ? IDLE : event == DOOR ? LOCKED : BREWING;
        case UNLOCKED:
            return event == DOOR ? SERVICE : IDLE;
        case SERVICE:
            if (event >= WATER && event <= COFFEE) machine->stock[event - WATER] = 3;
            if (event == REFUND && machine->takings >= 400) machine->takings = 0;
            return event == DOOR ? IDLE : SERVICE;
        default:
            return serve_customer(machine, event);
    }
}

int operate(const enum event* events, int count) {
    struct machine machine = {.mode = IDLE, .change = 50, .stock = {3, 2, 3}};
    for (int i = 0; i < count; i++) {
        machine.mode = handle(&machine, events[i]);
        if (machine.mode == LOCKED) return -1;
    }
    return machine.takings;
}
