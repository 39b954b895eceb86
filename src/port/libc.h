/* The three libc functions that the runtime calls. A freestanding compiler has no header for them.
 */
#ifndef TICKLET_PORT_LIBC_H
#define TICKLET_PORT_LIBC_H

#include <ticklet/base.h>

#ifdef __GNUC__
#define tk_copy(to, from, size) ((void)__builtin_memcpy(to, from, size))
#define tk_move(to, from, size) ((void)__builtin_memmove(to, from, size))
#define tk_fill(to, byte, size) ((void)__builtin_memset(to, byte, size))
#else
#include <string.h>
#define tk_copy(to, from, size) ((void)memcpy(to, from, size))
#define tk_move(to, from, size) ((void)memmove(to, from, size))
#define tk_fill(to, byte, size) ((void)memset(to, byte, size))
#endif

#endif
