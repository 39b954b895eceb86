/* A fast check that a snapshot's bytes are as they were written. */
#ifndef TICKLET_CORE_BASE_CHECKSUM_H
#define TICKLET_CORE_BASE_CHECKSUM_H

#include "ref.h"

/* It depends on the CPU's word size and byte order, as snapshots do. */
void tk_checksum(const void *bytes, size_t size, size_t sums[2]);

#endif
