/* Private: what the compiler and the target provide. All basic types come through here. */
#ifndef TICKLET_PRIVATE_PLATFORM_H
#define TICKLET_PRIVATE_PLATFORM_H

#ifdef SGDK_GCC
#include "sgdk.h"
#else
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

/* 1 where GNU's attributes, built-ins and assembly work. Clang has them for the MSVC target too,
 * where it does not define __GNUC__. */
#if defined(__GNUC__) || defined(__clang__)
#define TK_PRIVATE_GNU 1
#else
#define TK_PRIVATE_GNU 0
#endif

#if !TK_PRIVATE_GNU && defined(_MSC_VER) && (!defined(_MSVC_TRADITIONAL) || _MSVC_TRADITIONAL)
#error "Ticklet's macros need the standard preprocessor: compile with /std:c11 or /Zc:preprocessor"
#endif

/* 1 where there is no operating system: no guard pages, and the host supplies the memory. */
#ifndef TK_BARE_METAL
#if defined(__unix__) || defined(__APPLE__) || defined(_WIN32) || defined(__EMSCRIPTEN__)
#define TK_BARE_METAL 0
#else
#define TK_BARE_METAL 1
#endif
#endif

/* 1 to trade range for size: records about half as big, and at most 32 KB of pools and heap. */
#ifndef TK_SMALL
#if TK_BARE_METAL && defined(__m68k__)
#define TK_SMALL 1
#else
#define TK_SMALL 0
#endif
#endif

#if defined(TK_SHARED) && !defined(_WIN32)
#define TK_API __attribute__((visibility("default")))
#elif defined(TK_SHARED) && defined(TK_BUILDING)
#define TK_API __declspec(dllexport)
#else
#define TK_API
#endif

#ifdef __cplusplus
#define TK_BEGIN_DECLS extern "C" {
#define TK_END_DECLS }
#define TK_NORETURN [[noreturn]]
#define TK_PRIVATE_CAST(type, value) static_cast<type>(value)
#define TK_PRIVATE_RECAST(type, value) reinterpret_cast<type>(value)
#else
#define TK_BEGIN_DECLS
#define TK_END_DECLS
#define TK_NORETURN _Noreturn
#define TK_PRIVATE_CAST(type, value) ((type)(value))
#define TK_PRIVATE_RECAST(type, value) ((type)(value))
#endif

#if TK_PRIVATE_GNU
#define TK_INLINE static inline __attribute__((always_inline, unused))
#define TK_PRIVATE_UNUSED __attribute__((unused))
#elif defined(_MSC_VER)
#define TK_INLINE static __forceinline
#define TK_PRIVATE_UNUSED __pragma(warning(suppress : 4100))
#else
#define TK_INLINE static inline
#define TK_PRIVATE_UNUSED
#endif

#endif
