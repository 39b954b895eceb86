/* Lays out a .mo file in either byte order, with no libc. */
#ifndef TESTS_SUPPORT_MO_BUILDER_H
#define TESTS_SUPPORT_MO_BUILDER_H

#include <ticklet/ticklet.h>

typedef struct mo_message {
    const char *texts[2]; /* the original and its translation */
    uint32_t lengths[2];
} mo_message;

/* \4 ends a context, and \0 parts the forms of a plural. */
#define MO_MESSAGE(original, translation)                                                          \
    {                                                                                              \
        {original, translation}, {                                                                 \
            sizeof(original) - 1, sizeof(translation) - 1                                          \
        }                                                                                          \
    }

#define MO_POLISH                                                                                  \
    MO_MESSAGE("", "Content-Type: text/plain; charset=UTF-8\nPlural-Forms: nplurals=3; "           \
                   "plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);\n")

static inline void put_mo_word(uint8_t *at, size_t word, bool big_endian) {
    for (int i = 0; i < 4; i++) {
        at[big_endian ? 3 - i : i] = (uint8_t)(word >> 8 * i);
    }
}

/* The messages must be sorted. Returns the file's size. */
static inline size_t build_mo(uint8_t *file, const mo_message *messages, size_t count,
                              bool big_endian) {
    const size_t header[] = {0x950412DEU, 0, count, 28, 28 + 8 * count, 0, 0};
    size_t size = 28 + 16 * count;
    for (size_t i = 0; i < 7; i++) {
        put_mo_word(file + 4 * i, header[i], big_endian);
    }
    for (size_t i = 0; i < 2 * count; i++) {
        const mo_message *message = &messages[i % count];
        put_mo_word(file + 28 + 8 * i, message->lengths[i / count], big_endian);
        put_mo_word(file + 32 + 8 * i, size, big_endian);
        for (size_t at = 0; at <= message->lengths[i / count]; at++) {
            file[size++] = (uint8_t)message->texts[i / count][at];
        }
    }
    return size;
}

#endif
