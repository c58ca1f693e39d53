/* Parses an IPv4 address with an optional prefix length, and says what kind of network it is. */
#include <ctype.h>
#include <stdint.h>

enum kind {
    MALFORMED,
    HOST_BITS_SET,
    EVERYTHING,
    LOOPBACK,
    PRIVATE,
    LINK_LOCAL,
    MULTICAST,
    BROADCAST,
    PUBLIC
};

/* Returns -1 unless there is a number up to `largest` without a leading zero. */
static int read_number(const char** text, int largest) {
    const char* at = *text;
    if (!isdigit((unsigned char)*at)) return -1;
    if (at[0] == '0' && isdigit((unsigned char)at[1])) return -1;
    int value = 0;
    while (isdigit((unsigned char)*at)) {
        value = value * 10 + (*at++ - '0');
        if (value > largest) return -1;
    }
    *text = at;
    return value;
}

static enum kind kind_of(uint32_t address, int prefix) {
    if (prefix == 0) return EVERYTHING;
    if (address == 0xffffffff) return BROADCAST;
    if (address >> 24 == 127) return LOOPBACK;
    if (address >> 24 == 10 && prefix >= 8) return PRIVATE;
    if (address >> 20 == 0xac1 && prefix >= 12) return PRIVATE;
    if (address >> 16 == 0xc0a8 && prefix >= 16) return PRIVATE;
    if (address >> 16 == 0xa9fe) return LINK_LOCAL;
    return address >> 28 == 14 ? MULTICAST : PUBLIC;
}

enum kind classify_network(const char* text) {
    uint32_t address = 0;
    for (int part = 0; part < 4; part++) {
        if (part > 0 && *text++ != '.') return MALFORMED;
        const int octet = read_number(&text, 255);
        if (octet < 0) return MALFORMED;
        address = address << 8 | (uint32_t)octet;
    }
    int prefix = 32;
    if (*text == '/') {
        text++;
        prefix = read_number(&text, 32);
        if (prefix < 0) return MALFORMED;
    }
    if (*text != '\0') return MALFORMED;
    if (prefix < 32 && address << prefix != 0) return HOST_BITS_SET;
    return kind_of(address, prefix);
}
