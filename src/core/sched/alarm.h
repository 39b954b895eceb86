/* An alarm calls a layer back at a time on a group's clock. Unlike a timer it takes nothing from a
 * pool, and tk_timers_reset leaves it alone. The layer unschedules it before its group ends. */
#ifndef TICKLET_CORE_SCHED_ALARM_H
#define TICKLET_CORE_SCHED_ALARM_H

#include "timer_wheel.h"

typedef struct tk_alarm tk_alarm;
typedef void tk_alarm_fn(tk_world *world, tk_alarm *alarm);

/* Arm its node with tk_arm, and cancel it with tk_unschedule. It fires on the host's stack. */
struct tk_alarm {
    TK_HASHED_SAVED tk_node node;
    TK_DERIVED tk_alarm_fn *fire;
};

static inline void tk_alarm_init(tk_alarm *alarm, tk_alarm_fn *fire, tk_ref group, int priority) {
    *alarm = (tk_alarm){{.priority = priority, .group = group, .kind = TK_NODE_ALARM}, fire};
}

#endif
