/* Measures and compares zero-ended strings. */
#include "c_string.h"

/* The volatile keeps a compiler from turning the loop into a call of strlen. */
size_t tk_text_length(const char *text) {
    const volatile char *end = text;
    while (*end) {
        end++;
    }
    return (size_t)(end - text);
}

bool tk_same_text(const char *a, const char *b) {
    for (; *a && *a == *b; a++) {
        b++;
    }
    return *a == *b;
}
