/* tk_linger: a task waits until it is dismissed, as when its entity is destroyed. */
#include "entity_waits.h"

void tk_begin_linger(tk_task_record *task) {
    static const char call[] = "tk_linger";
    if (tk_dismissed(task->self)) {
        tk_begin_settled(task, TK_DISMISSED, call);
    } else {
        (void)tk_wait_open(task, TK_STATE_LAYER, call);
    }
}

tk_cause tk_close_linger(tk_self *self) {
    tk_accept_dismissal(self);
    return tk_dismissal_cause(self);
}

tk_cause tk_linger(tk_self *self) {
    tk_task_record *task = tk_waiter(self, "tk_linger");
    if (!task) {
        return TK_CAUSE_NONE;
    }
    tk_begin_linger(task);
    (void)tk_wait_finish(task);
    return tk_close_linger(self);
}
