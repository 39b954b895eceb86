/* What the runtime takes from libc: variable arguments, and three functions for which a
 * freestanding compiler has no header. */
#ifndef TICKLET_PORT_LIBC_H
#define TICKLET_PORT_LIBC_H

#include <ticklet/base.h>

#include "target.h"

#ifdef SGDK_GCC /* it has no stdarg.h */
typedef __builtin_va_list va_list;
#define va_start(list, last) __builtin_va_start(list, last)
#define va_arg(list, type) __builtin_va_arg(list, type)
#define va_end(list) __builtin_va_end(list)
#else
#include <stdarg.h>
#endif

#if TK_CPU_68000
/* The 68000 has its own versions. GCC for Linux turns a small memcpy into word moves, which fault
 * at an odd address, and SGDK has no memmove. */
void *tk_port_move(void *to, const void *from, size_t size);
void *tk_port_fill(void *to, int byte, size_t size);
#define tk_copy(to, from, size) ((void)tk_port_move(to, from, size))
#define tk_move(to, from, size) ((void)tk_port_move(to, from, size))
#define tk_fill(to, byte, size) ((void)tk_port_fill(to, byte, size))
#elif TK_PRIVATE_GNU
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
