/* Zero-ended strings, since the runtime has no libc. */
#ifndef TICKLET_CORE_BASE_C_STRING_H
#define TICKLET_CORE_BASE_C_STRING_H

#include <ticklet/base.h>

size_t tk_text_length(const char *text);
bool tk_same_text(const char *a, const char *b);

/* Includes the terminating zero. */
static inline size_t tk_size_of_text(const char *text) {
    return tk_text_length(text) + 1;
}

#endif
