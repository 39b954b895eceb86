/* Refusals and their messages. */
#ifndef TICKLET_CORE_STATE_ERROR_H
#define TICKLET_CORE_STATE_ERROR_H

#include <stdarg.h>

#include "error_messages.h"
#include "world_state.h"

#define TK_MESSAGE_SIZE (TK_SMALL ? 128 : 256)

#if defined(__MINGW32__) && !defined(__clang__) /* where plain printf means Microsoft's */
#define TK_FORMAT(at, first) __attribute__((format(__gnu_printf__, at, first)))
#elif defined(__GNUC__)
#define TK_FORMAT(at, first) __attribute__((format(__printf__, at, first)))
#else
#define TK_FORMAT(at, first)
#endif

/* Knows %s, %d, %u and %zu. The text is cut to fit, and always ends in a zero. */
void tk_format(char *text, size_t capacity, const char *format, ...) TK_FORMAT(3, 4);
void tk_format_list(char *text, size_t capacity, const char *format, va_list *arguments);

/* Tells on_error and returns the status. on_error may do anything to the world, such as kill the
 * caller, so first put back whatever the refused call had changed. */
TK_COLD tk_status tk_refuse(const tk_world *world, tk_status status, const char *format, ...)
    TK_FORMAT(3, 4);

/* The same before a world exists. */
TK_COLD void tk_refuse_def(const tk_world_def *def, tk_status status, const char *format, ...)
    TK_FORMAT(3, 4);

#endif
