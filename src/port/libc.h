/* The three libc functions that the runtime calls. A freestanding compiler has no header for them.
 */
#ifndef TICKLET_PORT_LIBC_H
#define TICKLET_PORT_LIBC_H

#include <ticklet/base.h>

#include "target.h"

#if TK_CPU_68000
/* The 68000 has its own versions. GCC for Linux turns a small memcpy into word moves, which fault
 * at an odd address, and SGDK has no memmove. */
void *tk_port_move(void *to, const void *from, size_t size);
void *tk_port_fill(void *to, int byte, size_t size);
#define tk_copy(to, from, size) ((void)tk_port_move(to, from, size))
#define tk_move(to, from, size) ((void)tk_port_move(to, from, size))
#define tk_fill(to, byte, size) ((void)tk_port_fill(to, byte, size))
#elif defined(__GNUC__)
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
