/* Numbered timers. Each scene has TK_TIMER_COUNT of them, and setting one replaces what it held. */
#ifndef TICKLET_EVENT_H
#define TICKLET_EVENT_H

#include "private/event.h"
#include "timer.h"

/* `unit` is one of the bare words Jiffy, Fps, kFps, Hz, kHz, Sec and mSec. It covers both delay and
 * rate. A delay of 0 means no delay in any unit, and a rate of 0 is refused. A bad unit or a bad
 * constant number fails the build. Each macro evaluates its arguments once and gives a
 * tk_status. */

/* Fires now, then at the rate. */
#define TK_START_REPEAT_EVENT(world, number, rate, unit, handler, data)                            \
    (TK_PRIVATE_CHECK_EVENT(number, TK_PRIVATE_UNIT_##unit, #unit),                                \
     tk_event_set_repeat(world, number, tk_private_duration(0, 0),                                 \
                         TK_PRIVATE_RATE(rate, TK_PRIVATE_UNIT_##unit), handler, data))

/* Fires after the delay, then at the rate. */
#define TK_SET_REPEAT_EVENT(world, number, delay, rate, unit, handler, data)                       \
    (TK_PRIVATE_CHECK_EVENT(number, TK_PRIVATE_UNIT_##unit, #unit),                                \
     tk_event_set_repeat(world, number, TK_PRIVATE_DELAY(delay, TK_PRIVATE_UNIT_##unit),           \
                         TK_PRIVATE_RATE(rate, TK_PRIVATE_UNIT_##unit), handler, data))

/* Fires once, after the delay. */
#define TK_SET_DELAY_EVENT(world, number, delay, unit, handler, data)                              \
    (TK_PRIVATE_CHECK_EVENT(number, TK_PRIVATE_UNIT_##unit, #unit),                                \
     tk_event_set_delay(world, number, TK_PRIVATE_DELAY(delay, TK_PRIVATE_UNIT_##unit), handler,   \
                        data))

#define TK_CANCEL_EVENT(world, number)                                                             \
    (TK_PRIVATE_CHECK_NUMBER(number), tk_event_cancel(world, number))

TK_BEGIN_DECLS

/* The functions behind the macros. `number` names a timer of the caller's scene, which for the host
 * and for persistent code is the top scene. A refused call leaves that timer as it was. */
TK_API tk_status tk_event_set_repeat(tk_world *world, int number, tk_duration delay,
                                     tk_duration period, tk_handler *handler, intptr_t data);
TK_API tk_status tk_event_set_delay(tk_world *world, int number, tk_duration delay,
                                    tk_handler *handler, intptr_t data);
TK_API tk_status tk_event_cancel(tk_world *world, int number);

/* The timer that the number holds, or none. */
TK_API tk_timer tk_event_timer(const tk_world *world, int number);

TK_END_DECLS

#endif
