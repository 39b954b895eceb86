/* Takes a fuzzer past the size and the checksum in a save's or a replay's header. */
#ifndef TESTS_FUZZ_SEALED_H
#define TESTS_FUZZ_SEALED_H

#include "save/container.h"
#include "seeds.h"

/* From malloc, and of the exact size, so that ASan sees any read past its end. */
static inline uint8_t *fuzz_sealed_copy(const uint8_t *data, size_t size) {
    uint8_t *bytes = fuzz_copy(data, size);
    if (size >= TK_FILE_HEADER_SIZE) {
        tk_end_file(&(tk_writer){bytes, size, size});
    }
    return bytes;
}

#endif
