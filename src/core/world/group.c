/* Creates, pauses, speeds up and destroys groups. Each group has a clock of its own. */
#include "group.h"

#include "core/base/duration.h"
#include "core/sched/ready_queue.h"
#include "core/sched/run_list.h"
#include "core/task/task_end.h"
#include "step.h"
#include "timer.h"

#define MAX_SPEED_TERM 0xFFFFU

static bool should_run(const tk_world *world, const tk_group_record *group) {
    return !group->paused &&
           (group->scene == TK_NO_SCENE || group->scene + 1 == world->live.scene_depth);
}

static tk_group_record *add_group(tk_world *world, uint8_t scene, bool paused) {
    tk_group_record *group = tk_pool_take(world, TK_GROUPS(world));
    tk_fill(&group->record.link, 0, sizeof *group - offsetof(tk_record, link));
    group->dt = world->frame;
    group->speed_whole = group->speed_den = 1;
    group->scene = scene;
    group->paused = paused;
    group->running = should_run(world, group);
    tk_list_append(world, &world->live.groups, &group->record.link);
    return group;
}

tk_ref tk_group_create_built_in(tk_world *world, uint8_t scene) {
    tk_group_record *group = add_group(world, scene, false);
    group->built_in = true;
    return tk_ref_of(world, group);
}

uint32_t tk_count_own_groups(const tk_world *world) {
    return (uint32_t)TK_GROUPS(world)->live - world->live.scene_depth - 1;
}

tk_group tk_group_create(tk_world *world, const tk_group_def *def) {
    if (tk_count_own_groups(world) >= world->max_groups || tk_pool_full(TK_GROUPS(world))) {
        tk_refuse(world, TK_E_POOL_FULL, "tk_group_create", (unsigned)world->max_groups,
                  "max_groups");
        return (tk_group){0};
    }
    const tk_group_record *own = tk_at(world, tk_callers_group(world, NULL));
    uint8_t scene = def && def->persistent ? TK_NO_SCENE : own->scene;
    tk_group_record *group = add_group(world, scene, def && def->paused);
    /* Deferred clean-up must not leave a group behind in a scene that is ending. */
    tk_ref root = scene == TK_NO_SCENE ? world->live.persistent_group : world->scenes[scene].group;
    group->ending = ((const tk_group_record *)tk_at(world, root))->ending;
    return tk_group_handle(world, tk_ref_of(world, group));
}

static void before_clock_changes(tk_world *world, const tk_group_record *group) {
    const tk_layer *entities = world->live.layers[TK_LAYER_ENTITY].hooks;
    if (entities && entities->clock_changing) {
        entities->clock_changing(world, group);
    }
}

/* Returns whether the group has just stopped. */
static bool refresh_group(tk_world *world, tk_group_record *group) {
    bool was_running = group->running;
    if (was_running != should_run(world, group)) {
        before_clock_changes(world, group);
        group->running = !was_running;
    }
    if (group->running) {
        tk_ready_push_all(world, &group->held);
        tk_list_move_all(world, &group->held_runners, &world->live.pending_joins);
    }
    return was_running && !group->running;
}

static void finish_refresh(tk_world *world, bool any_stopped) {
    world->live.quiet_jiffies = 0;
    if (any_stopped) {
        tk_run_list_hold_stopped(world);
    }
    for (size_t i = 0; i < TK_LAYER_COUNT; i++) {
        const tk_layer *layer = world->live.layers[i].hooks;
        if (layer && layer->groups_changed) {
            layer->groups_changed(world);
        }
    }
}

void tk_refresh_groups(tk_world *world) {
    bool any_stopped = false;
    TK_EACH_LINK (link, world, world->live.groups) {
        any_stopped |= refresh_group(world, tk_group_of_link(link));
    }
    finish_refresh(world, any_stopped);
}

static void set_paused(tk_world *world, tk_group handle, bool paused) {
    tk_group_record *group = tk_find_group(world, handle);
    if (group && group->paused != paused) {
        group->paused = paused;
        finish_refresh(world, refresh_group(world, group));
    }
}

void tk_group_pause(tk_world *world, tk_group group) {
    set_paused(world, group, true);
}

void tk_group_resume(tk_world *world, tk_group group) {
    set_paused(world, group, false);
}

bool tk_group_paused(const tk_world *world, tk_group handle) {
    const tk_group_record *group = tk_find_group(world, handle);
    return group && group->paused;
}

tk_status tk_group_set_speed(tk_world *world, tk_group handle, uint32_t num, uint32_t den) {
    if (num - 1 >= MAX_SPEED_TERM || den - 1 >= MAX_SPEED_TERM || num > den * TK_MAX_GROUP_SPEED) {
        return tk_refuse(world, TK_E_SPEED, (unsigned)num, (unsigned)den, TK_MAX_GROUP_SPEED);
    }
    uint32_t factor = tk_gcd(num, den);
    num /= factor;
    den /= factor;
    uint32_t up = tk_gcd(num, world->frame.den);
    uint32_t down = tk_gcd(den, world->frame.num);
    tk_duration dt = {world->frame.num / down, world->frame.den / up};
    if (dt.num > TK_MAX_JIFFIES / (num / up) || dt.den > 0xFFFFFFFFU / (den / down)) {
        return tk_refuse(world, TK_E_SPEED_FINE, (unsigned)num, (unsigned)den);
    }
    tk_group_record *group = tk_find_group(world, handle);
    if (group) {
        TK_WILL_CALL(world, tk_run_jiffy_at_speeds);
        before_clock_changes(world, group);
        world->live.quiet_jiffies = 0;
        group->dt = (tk_duration){dt.num * (num / up), dt.den * (den / down)};
        group->phase = (uint16_t)(group->phase * den / group->speed_den);
        group->speed_whole = (uint16_t)(num / den);
        group->speed_part = (uint16_t)(num % den);
        group->speed_den = (uint16_t)den;
    }
    return TK_OK;
}

bool tk_group_alive(const tk_world *world, tk_group group) {
    return tk_find_group(world, group) != NULL;
}

tk_time tk_group_now(const tk_world *world, tk_group handle) {
    const tk_group_record *group = tk_find_group(world, handle);
    return group ? group->now : 0;
}

tk_group tk_group_current(const tk_world *world) {
    return tk_group_handle(world, tk_callers_group(world, NULL));
}

static void end_group(tk_world *world, tk_group_record *group) {
    TK_WILL_CALL(world, tk_sweep_groups);
    group->ending = world->groups_ending = true;
}

void tk_group_destroy(tk_world *world, tk_group handle) {
    tk_group_record *group = tk_find_group(world, handle);
    if (group && group->built_in) {
        tk_refuse(world, TK_E_BUILT_IN_GROUP);
    } else if (group) {
        end_group(world, group);
        tk_clean_up_on_host(world);
    }
}

void tk_end_groups_of(tk_world *world, uint8_t scene) {
    TK_EACH_LINK (link, world, world->live.groups) {
        if (tk_group_of_link(link)->scene == scene) {
            end_group(world, tk_group_of_link(link));
        }
    }
}

static bool is_ending(const tk_world *world, const tk_node *node) {
    return tk_group_of(world, node)->ending;
}

static void kill_ending_tasks(tk_world *world) {
    TK_EACH_RECORD (tk_task_record, task, world, TK_TASKS(world)) {
        const tk_task_record *parent = tk_parent_of(world, task);
        if (!is_ending(world, &task->node)) {
            continue;
        }
        if (task->node.state == TK_STATE_ENDED) {
            tk_task_free(world, task);
        } else if (tk_is_alive(task) && !(parent && is_ending(world, &parent->node))) {
            tk_mark_killed(world, task);
        }
    }
}

static void cancel_ending_handlers(tk_world *world) {
    TK_EACH_RECORD (tk_timer_record, timer, world, TK_TIMERS(world)) {
        if (is_ending(world, &timer->node)) {
            tk_timer_free(world, timer);
        }
    }
    TK_EACH_RECORD (tk_job_record, job, world, TK_JOBS(world)) {
        if (is_ending(world, &job->node)) {
            tk_unschedule(world, &job->node);
            tk_pool_give(world, TK_JOBS(world), &job->node.record);
        }
    }
}

void tk_sweep_groups(tk_world *world) {
    TK_ASSERT(world->cleaning_up && world->groups_ending);
    kill_ending_tasks(world);
    for (size_t i = 0; i < TK_LAYER_COUNT && !world->dying; i++) {
        const tk_layer *layer = world->live.layers[i].hooks;
        if (layer && layer->sweep) {
            layer->sweep(world);
        }
    }
    if (world->dying) {
        return; /* their handlers may add more, so tk_clean_up comes back */
    }
    cancel_ending_handlers(world);
    if (tk_has_ended_timers(world)) {
        return; /* so may their destructors */
    }
    TK_EACH_RECORD (tk_group_record, group, world, TK_GROUPS(world)) {
        if (group->ending) {
            TK_ASSERT(!group->held && !group->held_runners);
            tk_list_remove(world, &group->record.link);
            tk_pool_give(world, TK_GROUPS(world), &group->record);
        }
    }
    world->groups_ending = false;
}
