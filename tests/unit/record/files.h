/* Tampering with a save or a replay, written from docs/formats.md and not from the library. */
#ifndef TESTS_RECORD_FILES_H
#define TESTS_RECORD_FILES_H

#include <string.h>

#include "support/fixture.h"

typedef struct file_image {
    uint8_t bytes[1 << 17];
    size_t size;
} file_image;

static inline void set_word(uint8_t *at, size_t value) {
    for (int i = 0; i < 4; i++) {
        at[i] = (uint8_t)(value >> 8 * i);
    }
}

/* Makes its size and checksum right again. */
static inline void reseal(file_image *file) {
    static uint32_t table[256];
    for (uint32_t i = 0; !table[255]; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++) {
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320U : 0);
        }
    }
    uint32_t crc = 0xFFFFFFFFU;
    for (size_t i = 16; i < file->size; i++) {
        crc = crc >> 8 ^ table[(crc ^ file->bytes[i]) & 0xFF];
    }
    set_word(file->bytes + 8, file->size);
    set_word(file->bytes + 12, ~crc);
}

static inline void add_empty_section(file_image *file, const char *tag) {
    memcpy(file->bytes + file->size, tag, 4);
    set_word(file->bytes + file->size + 4, 0);
    file->size += 8;
    reseal(file);
}

static inline void copy_image(file_image *file, const void *bytes, size_t size) {
    assert_in_range(size, 16, sizeof file->bytes - 16);
    memcpy(file->bytes, bytes, size);
    file->size = size;
}

#endif
