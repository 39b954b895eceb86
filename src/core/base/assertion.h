/* Checks of the library's own invariants. They are compiled in only when TK_CHECKED is defined. A
 * game's mistakes are refused with a message instead, in every build. */
#ifndef TICKLET_CORE_BASE_ASSERTION_H
#define TICKLET_CORE_BASE_ASSERTION_H

#include "port/port.h"

#define TK_QUOTE(tokens) #tokens
#define TK_QUOTE_VALUE(macro) TK_QUOTE(macro)

#ifdef TK_CHECKED
#define TK_ASSERT(condition)                                                                       \
    ((condition) ? (void)0                                                                         \
                 : tk_port_panic(__FILE__ ":" TK_QUOTE_VALUE(__LINE__) ": not true: " #condition))
#else
/* Not evaluated, but still compiled, so that it cannot go stale or leave a variable unused. */
#define TK_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
