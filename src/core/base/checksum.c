/* Fletcher's sums over machine words. Independent lanes let it run at the speed of a copy. */
#include "checksum.h"

#if defined(__GNUC__) && (defined(__SSE2__) || defined(__ARM_NEON))
typedef size_t sum_lane __attribute__((vector_size(16)));
#define LANES 4
#else
typedef size_t sum_lane;
#define LANES 1
#endif

typedef struct running_sums {
    sum_lane plain[LANES], weighted[LANES];
} running_sums;

static inline void add_block(running_sums *sums, const unsigned char *block) {
#if LANES > 1
#pragma GCC unroll 4
#endif
    for (size_t i = 0; i < LANES; i++) {
        sum_lane word;
        tk_copy(&word, block + i * sizeof word, sizeof word);
        sums->plain[i] += word;
        sums->weighted[i] += sums->plain[i];
    }
}

void tk_checksum(const void *bytes, size_t size, size_t sums[2]) {
    const unsigned char *at = bytes;
    unsigned char last[LANES * sizeof(sum_lane)] = {0};
    running_sums running = {0};
    size_t total = size;
    for (; size >= sizeof last; size -= sizeof last, at += sizeof last) {
        add_block(&running, at);
    }
    tk_copy(last, at, size);
    add_block(&running, last);

    size_t words[sizeof running / sizeof(size_t)];
    tk_copy(words, &running, sizeof words);
    sums[0] = sums[1] = total;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        size_t *sum = &sums[i >= sizeof words / sizeof *words / 2];
        *sum = *sum * 0x9E3779B1U + words[i];
    }
}
