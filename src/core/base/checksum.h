/* A fast check that a snapshot's bytes are as they were written. */
#ifndef TICKLET_CORE_BASE_CHECKSUM_H
#define TICKLET_CORE_BASE_CHECKSUM_H

#include "ref.h"

/* It depends on the CPU's word size and byte order, as snapshots do. */
void tk_checksum(const void *bytes, size_t size, size_t sums[2]);

#if !TK_BARE_METAL
/* The same sums, taken in pieces while the bytes are still in the cache. It starts as zero. Each
 * call is given all the bytes so far. */
typedef struct tk_partial_checksum {
    size_t done;
    unsigned char lanes[128];
} tk_partial_checksum;

void tk_checksum_advance(tk_partial_checksum *partial, const void *bytes, size_t size);
void tk_checksum_finish(tk_partial_checksum *partial, const void *bytes, size_t size,
                        size_t sums[2]);
#endif

#endif
