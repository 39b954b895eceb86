/* Private: the inline stack switch, for the CPUs that have one. */
#ifndef TICKLET_PRIVATE_SWITCH_H
#define TICKLET_PRIVATE_SWITCH_H

#if defined(__GNUC__) && defined(__x86_64__) && !defined(__ILP32__) && !defined(_WIN32)
#include "switch_x86_64.h"
#endif

#endif
