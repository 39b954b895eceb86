/* The CRC-32 of zip and PNG. Unlike checksum.h, it gives the same result on every CPU. */
#ifndef TICKLET_CORE_BASE_CRC32_H
#define TICKLET_CORE_BASE_CRC32_H

#include <ticklet/base.h>

/* Pass zero as `crc` to begin, or an earlier result to continue it over more bytes. */
uint32_t tk_crc32(uint32_t crc, const uint8_t *bytes, size_t size);

#endif
