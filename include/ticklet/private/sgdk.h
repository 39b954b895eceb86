/* Private: basic types for a game that uses SGDK, whose own clash with the standard headers.
 *
 * Its types have the standard sizes, so they serve for calls. The library itself is not built with
 * them, because SGDK's bool is a plain byte, to which 256 converts as false. */
#ifndef TICKLET_PRIVATE_SGDK_H
#define TICKLET_PRIVATE_SGDK_H

#include <types.h>

#ifndef TK_BARE_METAL
#define TK_BARE_METAL 1
#endif

typedef __INT64_TYPE__ int64_t;
typedef __UINT64_TYPE__ uint64_t;
typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;

#if !defined(__cplusplus) && !defined(true) && __STDC_VERSION__ < 202300L
#define true 1
#define false 0
#endif

#endif
