/* The world's random numbers, by Chris Doty-Humphrey's SFC32 algorithm: it needs no multiplication,
 * which a 68000 does slowly. Replays depend on this sequence, so it never changes. */
#include "random.h"

#include "core/state/error.h"

/* Enough for every bit of the seed to reach every word. */
#define SEED_ROUNDS 15

uint32_t tk_random(tk_world *world) {
    uint32_t *word = world->live.random;
    uint32_t result = word[0] + word[1] + word[3]++;
    word[0] = word[1] ^ (word[1] >> 9);
    word[1] = word[2] + (word[2] << 3);
    word[2] = ((word[2] << 21) | (word[2] >> 11)) + result;
    return result;
}

void tk_random_seed(tk_world *world, uint32_t seed) {
    uint32_t *word = world->live.random;
    word[0] = word[2] = 0;
    word[1] = seed;
    word[3] = 1;
    for (int i = 0; i < SEED_ROUNDS; i++) {
        (void)tk_random(world);
    }
}

int32_t tk_random_between(tk_world *world, int32_t low, int32_t high) {
    if (low > high) {
        tk_refuse(world, TK_E_EMPTY_RANGE, (int)low, (int)high);
        return low;
    }
    uint32_t span = (uint32_t)high - (uint32_t)low;
    uint32_t mask = span;
    for (unsigned shift = 1; shift < 32; shift *= 2) {
        mask |= mask >> shift;
    }
    uint32_t offset = 0;
    do {
        offset = tk_random(world) & mask;
    } while (offset > span);
    return (int32_t)((uint32_t)low + offset);
}
