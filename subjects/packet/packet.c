/* Reads a sensor's frame: the signature "SNSR", a version, a sum, a 16-bit length, and then fields
 * that each have a tag and a size. Numbers have their high byte first. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum status { OK, TRUNCATED, BAD_SIGNATURE, BAD_VERSION, BAD_LENGTH, BAD_SUM, BAD_FIELD, EMPTY };
enum tag { PADDING = 0, TEMPERATURE = 0x10, TIME = 0x21, ALARM = 0x7e, OPTIONAL = 0x80 };
enum { HEADER = 8, SUM_AT = 5 };

struct reading {
    int has_temperature, temperature, is_urgent;
    uint32_t time;
};

static uint32_t big_endian(const uint8_t* bytes, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) value = value << 8 | bytes[i];
    return value;
}

static enum status read_field(int tag, const uint8_t* bytes, size_t size, struct reading* reading) {
    switch (tag) {
        case TEMPERATURE:
            if (size != 2 || reading->has_temperature) return BAD_FIELD;
            reading->has_temperature = 1;
            reading->temperature = (int16_t)big_endian(bytes, 2);
            return reading->temperature < -2731 ? BAD_FIELD : OK;
        case TIME:
            if (size != 4) return BAD_FIELD;
            reading->time = big_endian(bytes, 4);
            if (reading->time == 0xffffffff) reading->time = 0;
            return OK;
        case ALARM:
            reading->is_urgent = size > 0 && bytes[0] >= 3;
            return OK;
        default:
            return tag & OPTIONAL ? OK : BAD_FIELD;
    }
}

enum status read_packet(const uint8_t* bytes, size_t size, struct reading* reading) {
    if (size < HEADER) return TRUNCATED;
    if (memcmp(bytes, "SNSR", 4) != 0) return BAD_SIGNATURE;
    const int version = bytes[4];
    if (version != 1 && version != 2) return BAD_VERSION;
    const size_t end = HEADER + big_endian(bytes + 6, 2);
    if (end > size) return BAD_LENGTH;
    if (version == 2) {
        uint8_t sum = 0;
        for (size_t i = HEADER; i < end; i++) sum += bytes[i];
        if (sum != bytes[SUM_AT]) return BAD_SUM;
    }
    for (size_t at = HEADER; at < end;) {
        const int tag = bytes[at++];
        if (tag == PADDING) continue;
        if (at == end || bytes[at] > end - at - 1) return TRUNCATED;
        if (tag == ALARM && version < 2) return BAD_FIELD;
        const enum status status = read_field(tag, bytes + at + 1, bytes[at], reading);
        if (status != OK) return status;
        at += 1 + bytes[at];
    }
    return reading->has_temperature || reading->is_urgent ? OK : EMPTY;
}
