/* Follows the server's side of one TCP connection through the segments that arrive. The server
 * closes after it has received enough, or after the client does. */
#include <stdint.h>

enum flag { FIN = 1, SYN = 2, RST = 4, ACK = 16 };
enum state { LISTEN, SYN_RECEIVED, ESTABLISHED, FIN_WAIT, HALF_CLOSED, LAST_ACK, CLOSED };
enum { WINDOW = 4096, LARGEST_PAYLOAD = 1460, ENOUGH = 2000, MOST_STRAYS = 3 };

struct segment {
    uint32_t sequence, acknowledged;
    uint16_t payload;
    uint8_t flags;
};

struct connection {
    enum state state;
    uint32_t expected, next_to_send, received;
    int strays;
};

static enum state receive(struct connection* link, const struct segment* in) {
    link->expected += in->payload;
    link->received += in->payload;
    if (!(in->flags & FIN) && link->received < ENOUGH) return ESTABLISHED;
    link->next_to_send++;
    if (!(in->flags & FIN)) return FIN_WAIT;
    link->expected++;
    return LAST_ACK;
}

static enum state in_order(struct connection* link, const struct segment* in) {
    const int acknowledges_all = in->acknowledged == link->next_to_send;
    switch (link->state) {
        case SYN_RECEIVED:
            return acknowledges_all ? receive(link, in) : LISTEN;
        case ESTABLISHED:
            return receive(link, in);
        case FIN_WAIT:
            if (in->flags & FIN) {
                link->expected++;
                return acknowledges_all ? CLOSED : LAST_ACK;
            }
            return acknowledges_all ? HALF_CLOSED : FIN_WAIT;
        case HALF_CLOSED:
            return in->flags & FIN ? CLOSED : HALF_CLOSED;
        default:
            return acknowledges_all ? CLOSED : LAST_ACK;
    }
}

static enum state step(struct connection* link, const struct segment* in) {
    if (in->payload > LARGEST_PAYLOAD) return link->state;
    if (link->state == LISTEN) {
        if ((in->flags & (SYN | ACK | RST | FIN)) != SYN) return LISTEN;
        link->expected = in->sequence + 1;
        link->next_to_send++;
        return SYN_RECEIVED;
    }
    const uint32_t ahead = in->sequence - link->expected;
    if (ahead >= WINDOW) return link->state;
    if (ahead > 0) return ++link->strays == MOST_STRAYS ? CLOSED : link->state;
    if (in->flags & (RST | SYN)) return link->state == SYN_RECEIVED ? LISTEN : CLOSED;
    return in->flags & ACK ? in_order(link, in) : link->state;
}

enum state serve(uint32_t first_sequence, const struct segment* segments, int count) {
    struct connection link = {.state = LISTEN, .next_to_send = first_sequence};
    for (int i = 0; i < count && link.state != CLOSED; i++) link.state = step(&link, &segments[i]);
    return link.state;
}
