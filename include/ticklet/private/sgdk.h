/* Private: basic types under SGDK, which has no standard headers, and whose own types would clash
 * with them.
 *
 * A game takes SGDK's types, which have the standard sizes. The library takes the compiler's,
 * because SGDK's bool is a plain byte, to which 256 converts as false. */
#ifndef TICKLET_PRIVATE_SGDK_H
#define TICKLET_PRIVATE_SGDK_H

#ifndef TK_BARE_METAL
#define TK_BARE_METAL 1
#endif

typedef __INT64_TYPE__ int64_t;
typedef __UINT64_TYPE__ uint64_t;
typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;

#ifndef TK_BUILDING
#include <types.h>
#else
/* SGDK links with -flto, which would take the game's and the library's view of a struct that holds
 * a bool for two types that cannot share an address. */
#ifndef __clang__
#pragma GCC optimize("no-strict-aliasing")
#endif

typedef __INT8_TYPE__ int8_t;
typedef __UINT8_TYPE__ uint8_t;
typedef __INT16_TYPE__ int16_t;
typedef __UINT16_TYPE__ uint16_t;
typedef __INT32_TYPE__ int32_t;
typedef __UINT32_TYPE__ uint32_t;
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef union {
    long long integer;
    long double real;
} max_align_t;

#if __STDC_VERSION__ < 202300L
#define bool _Bool
#endif
#define NULL ((void *)0)
#define offsetof(type, member) __builtin_offsetof(type, member)

#define INT8_MAX __INT8_MAX__
#define INT16_MAX __INT16_MAX__
#define INT32_MAX __INT32_MAX__
#define INT64_MAX __INT64_MAX__
#define INT8_MIN (-INT8_MAX - 1)
#define INT16_MIN (-INT16_MAX - 1)
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MIN (-INT64_MAX - 1)
#define UINT8_MAX __UINT8_MAX__
#define UINT16_MAX __UINT16_MAX__
#define UINT32_MAX __UINT32_MAX__
#define UINT64_MAX __UINT64_MAX__
#define SIZE_MAX __SIZE_MAX__
#endif

#if !defined(__cplusplus) && !defined(true) && __STDC_VERSION__ < 202300L
#define true 1
#define false 0
#endif

#endif
