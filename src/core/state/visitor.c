/* Reports a list of waiting tasks as slot numbers, which do not depend on addresses. */
#include "visitor.h"

void tk_visit_waiters(const tk_world *world, tk_list waiters, tk_state_visitor *out) {
    TK_EACH_LINK (link, world, waiters) {
        const tk_task_record *task = TK_CONTAINER(link, tk_task_record, wait);
        tk_visit_field(out, "waiter", tk_visit_task_id(world, task));
    }
}
