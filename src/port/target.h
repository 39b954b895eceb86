/* Picks the port. Every file in this folder can be compiled for every target, and those that do not
 * apply come out empty. */
#ifndef TICKLET_PORT_TARGET_H
#define TICKLET_PORT_TARGET_H

#include <ticklet/base.h>

#if defined(TK_CUSTOM_CPU)
#define TK_CPU 0
#elif !TK_PRIVATE_GNU && !defined(_MSC_VER)
#error "Ticklet's stack switches need GCC, Clang or MSVC. See docs/porting.md"
#elif defined(_WIN32) && (defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC)
#define TK_CPU 1
#elif (defined(__i386__) || defined(_M_IX86)) && !defined(__CYGWIN__)
#define TK_CPU 8
#elif defined(_WIN32) || defined(__CYGWIN__)
#error "On Windows, Ticklet has ports for native x64 and x86 alone. See docs/porting.md"
#elif defined(__x86_64__) && !defined(__ILP32__)
#define TK_CPU 2
#elif defined(__aarch64__) && !defined(__ILP32__)
#define TK_CPU 3
#elif defined(__riscv) && __riscv_xlen == 64
#define TK_CPU 4
#elif defined(__arm__)
#define TK_CPU 5
#elif defined(__m68k__)
#define TK_CPU 6
#elif defined(__wasm32__) && defined(__EMSCRIPTEN__)
#define TK_CPU 7
#else
#error "Ticklet has no port for this CPU. docs/porting.md shows how to add one"
#endif

/* A switch swaps only one stack, and resumes at an address that is not signed. So it cannot work
 * with a second stack, or with signed return addresses. */
#if defined(__has_feature) && !defined(TK_CUSTOM_CPU)
#if __has_feature(safe_stack) || __has_feature(shadow_call_stack)
#error "Ticklet's tasks cannot run with SafeStack or ShadowCallStack. See docs/porting.md"
#endif
#endif
#if defined(__arm64e__) && !defined(TK_CUSTOM_CPU)
#error "Ticklet has no port for arm64e; build for arm64. See docs/porting.md"
#endif

#define TK_CPU_X86_64_WINDOWS (TK_CPU == 1)
#define TK_CPU_X86_64 (TK_CPU == 2)
#define TK_CPU_AARCH64 (TK_CPU == 3)
#define TK_CPU_RISCV64 (TK_CPU == 4)
#define TK_CPU_ARM (TK_CPU == 5)
#define TK_CPU_M68K (TK_CPU == 6)
#define TK_CPU_WASM (TK_CPU == 7)
#define TK_CPU_X86 (TK_CPU == 8)

/* The members of the family on which an odd address faults. */
#if TK_CPU_M68K && TK_BARE_METAL && !defined(__mc68020__) && !defined(__mcoldfire__)
#define TK_CPU_68000 1
#else
#define TK_CPU_68000 0
#endif

#if !TK_BARE_METAL && defined(_WIN32)
#define TK_SYSTEM_WINDOWS 1
#else
#define TK_SYSTEM_WINDOWS 0
#endif
#define TK_SYSTEM_EMSCRIPTEN (!TK_BARE_METAL && TK_CPU_WASM)
#define TK_SYSTEM_POSIX (!TK_BARE_METAL && !TK_SYSTEM_WINDOWS && !TK_SYSTEM_EMSCRIPTEN)

#define TK_GUARD_PAGES (TK_SYSTEM_POSIX || TK_SYSTEM_WINDOWS)

#endif
