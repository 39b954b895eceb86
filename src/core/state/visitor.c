/* Reports references to tasks and groups as slot numbers, which do not depend on addresses. */
#include "visitor.h"

#include "group_lookup.h"

uint32_t tk_visit_task_id(const tk_world *world, const tk_task_record *task) {
    return task ? TK_HANDLE(tk_task, world, TK_TASKS(world), task).slot + 1 : 0;
}

uint32_t tk_visit_group_id(const tk_world *world, tk_ref group) {
    return group ? tk_group_handle(world, group).slot + 1 : 0;
}

void tk_visit_waiters(const tk_world *world, tk_list waiters, tk_state_visitor *out) {
    TK_EACH_LINK (link, world, waiters) {
        const tk_task_record *task = TK_CONTAINER(link, tk_task_record, wait);
        tk_visit_field(out, "waiter", tk_visit_task_id(world, task));
    }
}
