/* For targets that read a format. They make their own first inputs, so that none goes stale. */
#ifndef TESTS_FUZZ_SEEDS_H
#define TESTS_FUZZ_SEEDS_H

#include <ticklet/ticklet.h>

#include "fuzz.h"

/* Each target has one. It is called at the start, if FUZZ_SEEDS names a folder to write them to. */
void fuzz_make_seeds(void);
void fuzz_add_seed(const void *bytes, size_t size);

/* From malloc. */
uint8_t *fuzz_copy(const uint8_t *data, size_t size);

/* Requires a message. */
void fuzz_on_error(tk_world *world, tk_status status, const char *message);

#endif
