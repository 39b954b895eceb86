/* Variable-length numbers (unsigned LEB128): seven bits in each byte, lowest first, with the top
 * bit set in every byte but the last. Saves, replays and the bytecode's line table use them. */
#ifndef TICKLET_CORE_BASE_VARINT_H
#define TICKLET_CORE_BASE_VARINT_H

#include <ticklet/base.h>

#define TK_VARINT_MAX_SIZE 5

/* Writes as many bytes as fit in `room`. Returns the number's whole size, even if that is more. */
static inline size_t tk_varint_write(uint8_t *bytes, size_t room, uint32_t value) {
    size_t size = 0;
    do {
        if (size < room) {
            bytes[size] = (uint8_t)(value > 0x7F ? value | 0x80 : value);
        }
        size++;
        value >>= 7;
    } while (value);
    return size;
}

typedef struct tk_varint {
    uint32_t value; /* the bits that were read, even if the number is not valid */
    uint8_t size;   /* the bytes that were read */
    bool valid;     /* false if the number is cut short, or needs more than 32 bits */
} tk_varint;

/* Reads at most `room` bytes. */
static inline tk_varint tk_varint_read(const uint8_t *bytes, size_t room) {
    tk_varint number = {0};
    while (number.size < room && number.size < TK_VARINT_MAX_SIZE) {
        uint8_t byte = bytes[number.size];
        number.value |= (uint32_t)(byte & 0x7F) << 7 * number.size;
        number.size++;
        if (byte < 0x80) {
            number.valid = number.size < TK_VARINT_MAX_SIZE || byte <= 0x0F;
            break;
        }
    }
    return number;
}

/* Zigzag encoding, so that small negative numbers are short too. */
static inline uint32_t tk_fold_sign(uint32_t value) {
    return value << 1 ^ (0U - (value >> 31));
}

static inline uint32_t tk_unfold_sign(uint32_t folded) {
    return folded >> 1 ^ (0U - (folded & 1));
}

#endif
