/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition);              \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

typedef struct fuzz_input {
    const uint8_t *bytes;
    size_t size;
} fuzz_input;

/* An input goes on for ever: past its end come bytes that depend only on its size. */
static inline uint8_t fuzz_byte_at(fuzz_input input, uint32_t place) {
    if (input.bytes && place < input.size) {
        return input.bytes[place];
    }
    uint32_t mixed = (place + (uint32_t)input.size * 65537U) * 0x9E3779B9U;
    mixed = (mixed ^ (mixed >> 16)) * 0x85EBCA6BU;
    return (uint8_t)(((mixed ^ (mixed >> 13)) * 0xC2B2AE35U) >> 24);
}

#endif
