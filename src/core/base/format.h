/* Formatting text into a buffer, since the runtime has no libc. */
#ifndef TICKLET_CORE_BASE_FORMAT_H
#define TICKLET_CORE_BASE_FORMAT_H

#include "compiler.h"
#include "port/libc.h"

#define TK_MESSAGE_SIZE (TK_SMALL ? 128 : 256)

/* Knows %s, %d, %u and %zu. The text is cut to fit, and always ends in a zero. */
void tk_format(char *text, size_t capacity, const char *format, ...) TK_FORMAT(3, 4);
void tk_format_list(char *text, size_t capacity, const char *format, va_list *arguments);

#endif
