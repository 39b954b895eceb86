/* Fletcher's sums over machine words. Independent lanes let it run at the speed of a copy. */
#include "checksum.h"

#if TK_PRIVATE_GNU && (defined(__SSE2__) || defined(__ARM_NEON))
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

/* `size` bytes of the `total` are still to be added. */
TK_INLINE void sum_the_rest(running_sums running, const unsigned char *at, size_t size,
                            size_t total, size_t sums[2]) {
    unsigned char last[LANES * sizeof(sum_lane)] = {0};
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

void tk_checksum(const void *bytes, size_t size, size_t sums[2]) {
    sum_the_rest((running_sums){0}, bytes, size, size, sums);
}

#if !TK_BARE_METAL
void tk_checksum_advance(tk_partial_checksum *partial, const void *bytes, size_t size) {
    _Static_assert(sizeof(running_sums) <= sizeof partial->lanes, "they must fit");
    running_sums running;
    size_t done = partial->done;
    tk_copy(&running, partial->lanes, sizeof running);
    for (; size - done >= sizeof running.plain; done += sizeof running.plain) {
        add_block(&running, (const unsigned char *)bytes + done);
    }
    tk_copy(partial->lanes, &running, sizeof running);
    partial->done = done;
}

void tk_checksum_finish(tk_partial_checksum *partial, const void *bytes, size_t size,
                        size_t sums[2]) {
    running_sums running;
    tk_copy(&running, partial->lanes, sizeof running);
    sum_the_rest(running, (const unsigned char *)bytes + partial->done, size - partial->done, size,
                 sums);
}
#endif
