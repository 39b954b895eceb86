/* Decides when `ticklet run` can stop because nothing will run again. */
#include "cli.h"

/* There is no telling whether moving entities will ever collide and wake a task. A run that waits
 * only for that ends after ten minutes of game time in which no task ran. */
#define IDLE_TIMEOUT (10U * 60 * TK_JIFFIES_PER_SECOND)

static void record_activity(const tk_world *world, const tk_profile_event *event, void *user) {
    if (event->kind == TK_PROFILE_RUN_BEGIN) {
        ((run_state *)user)->last_activity = tk_now(world);
    }
}

typedef struct waiter_search {
    const tk_world *world;
    bool found;
} waiter_search;

static void look_for_entity_waiter(const tk_task_info *task, uint32_t depth, void *user) {
    waiter_search *search = user;
    (void)depth;
    search->found |= task->activity == TK_ACTIVITY_OTHER ||
                     !TK_IS_NONE(tk_task_entity(search->world, task->task));
}

/* An entity can wake a task by a hit, or by ending while a task owns it. */
static bool an_entity_may_wake_a_task(const tk_world *world) {
    waiter_search search = {world, false};
    if (tk_world_usage(world).entities) {
        (void)tk_tasks_visit(world, look_for_entity_waiter, &search);
    }
    return search.found;
}

bool run_is_idle(run_state *run) {
    if (!tk_world_at_rest(run->world) || tk_choice_count(run->world)) {
        run->last_activity = tk_now(run->world);
        return false;
    }
    if (!an_entity_may_wake_a_task(run->world)) {
        return true;
    }
    /* Only the profiler shows that a task woke from a hit and waited again within a step. */
    if (TK_DEBUG_TOOLS && !run->has_profiler) {
        run->has_profiler = tk_profiler_add(run->world, record_activity, run) == TK_OK;
        run->last_activity = tk_now(run->world);
    }
    return run->has_profiler && tk_now(run->world) - run->last_activity >= IDLE_TIMEOUT;
}
