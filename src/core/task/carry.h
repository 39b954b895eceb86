/* The fraction of a jiffy that a task carries from one timed wait into the next. */
#ifndef TICKLET_CORE_TASK_CARRY_H
#define TICKLET_CORE_TASK_CARRY_H

#include "core/base/duration.h"
#include "core/state/rules.h"

static inline tk_carry tk_carry_of(const tk_self *self) {
    bool carries = tk_has_rule(self->world, TK_RULE_EXACT_WAITS);
    return (tk_carry){carries ? self->remainder : 0, self->remainder_den};
}

static inline void tk_set_carry(tk_self *self, const tk_carry *carry) {
    if (tk_has_rule(self->world, TK_RULE_EXACT_WAITS)) {
        self->remainder = carry->part;
        self->remainder_den = carry->den;
    }
}

/* What a task starts is timed from the task's own exact time. A handler and the host carry nothing.
 */
static inline tk_carry tk_callers_carry(const tk_world *world) {
    const tk_task_record *task = tk_running_task(world);
    return task && task->node.state == TK_STATE_ACTIVE ? tk_carry_of(task->self) : (tk_carry){0, 0};
}

#endif
