/* tk_await_graze: a wait for a hit that hears only of grazes. */
#include <ticklet/bullet.h>

#include "entity/entity_action.h"
#include "entity/hit_wait.h"

bool tk_await_graze(tk_self *self, tk_entity entity, tk_hit *graze) {
    static const char call[] = "tk_await_graze";
    tk_task_record *task = tk_waiter(self, call);
    if (!task) {
        return false;
    }
    tk_entity_wait_result result;
    tk_begin_hit_watch(task, entity, TK_WATCH_GRAZES, NULL, call);
    bool done = tk_finish_entity_wait(task, &result);
    if (done && graze) {
        *graze = result.hit;
    }
    return done;
}
