/* The mix behind tk_hash. Values go to four lanes in turn, so a CPU works on four at once. */
#ifndef TICKLET_CORE_BASE_HASH_LANES_H
#define TICKLET_CORE_BASE_HASH_LANES_H

#include "compiler.h"

/* `a` takes the next value. */
typedef struct tk_hash_lanes {
    uint32_t a, b, c, d;
} tk_hash_lanes;

#define TK_FIRST_LANES ((tk_hash_lanes){0x243F6A88U, 0x85A308D3U, 0x13198A2EU, 0x03707344U})

/* Each operation is invertible, so two streams that differ in one value never end alike. Where the
 * lanes are in registers, moving them up costs nothing. */
TK_INLINE void tk_lanes_add(tk_hash_lanes *lanes, uint32_t value) {
    uint32_t mixed = lanes->a ^ value;
    lanes->a = lanes->b;
    lanes->b = lanes->c;
    lanes->c = lanes->d;
    lanes->d = (mixed << 15 | mixed >> 17) * 0x9E3779B1U;
}

#endif
