/* Private: the inline stack switch, for the CPUs that have one. */
#ifndef TICKLET_PRIVATE_SWITCH_H
#define TICKLET_PRIVATE_SWITCH_H

#include "platform.h"

/* For the MSVC target, a game that Clang compiles may link a library that MSVC compiled, which has
 * another switch. So the game uses this one only when told that the library does. */
#if defined(TK_CUSTOM_CPU) || !TK_PRIVATE_GNU || defined(_M_ARM64EC)
#elif defined(_MSC_VER) && !defined(TK_BUILDING) && !defined(TK_BUILT_BY_CLANG)
#elif defined(__x86_64__) && !defined(__ILP32__) && !defined(__CYGWIN__)
#include "switch_x86_64.h"
#elif defined(__m68k__)
#include "switch_m68k.h"
#endif

#endif
