/* Reads the little-endian numbers of bytecode, saves and replays. They are read byte by byte,
 * because a 68000 faults on a wider read at an odd address. */
#ifndef TICKLET_CORE_BASE_LITTLE_ENDIAN_H
#define TICKLET_CORE_BASE_LITTLE_ENDIAN_H

#include <ticklet/base.h>

static inline uint32_t tk_read16(const uint8_t *at) {
    return (uint32_t)at[0] | (uint32_t)at[1] << 8;
}

static inline uint32_t tk_read32(const uint8_t *at) {
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

#endif
