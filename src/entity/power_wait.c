/* tk_await_power_below: a task waits until an entity has lost enough power. */
#include "action_types.h"

static void visit_power_watch(const tk_world *world, const tk_entity_action *action,
                              tk_state_visitor *out) {
    (void)world;
    tk_visit_field(out, "power", (uint32_t)((const tk_power_watch *)action)->below);
}

const tk_entity_action_kind tk_power_watch_kind = {.name = "wait for power to fall",
                                                   .visit = visit_power_watch};

void tk_begin_await_power(tk_task_record *task, tk_entity handle, int32_t power) {
    static const char call[] = "tk_await_power_below";
    const char *fault = power > 0 ? NULL : "power never falls below 0; wait for below 1";
    tk_entity_record *entity = tk_wait_find_entity(task, handle, fault, call);
    if (entity && entity->power < power) {
        tk_begin_settled(task, TK_DONE, call);
        return;
    }
    tk_power_watch *watch = entity ? tk_wait_take_action(task, sizeof *watch, call) : NULL;
    if (watch) {
        watch->below = power;
        tk_entity_action_start(task->self->world, &watch->action, &tk_power_watch_kind, entity,
                               TK_CHANNEL_POWER);
        tk_wait_for_own_action(task, &watch->action, call);
    }
}

bool tk_await_power_below(tk_self *self, tk_entity entity, int32_t power) {
    tk_task_record *task = tk_waiter(self, "tk_await_power_below");
    if (!task) {
        return false;
    }
    tk_begin_await_power(task, entity, power);
    return tk_finish_entity_wait(task, NULL);
}
