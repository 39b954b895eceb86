/* tk_step: runs one frame of a world. Each part returns false if it met a runaway, which ends the
 * step there. */
#include "step.h"

#include "core/sched/alarm.h"
#include "core/sched/timer_wheel.h"
#include "core/state/guard.h"
#include "core/state/input_words.h"
#include "core/state/profile_event.h"
#include "core/state/rules.h"
#include "core/task/task_run.h"
#include "core/task/time_limit.h"
#include "core/task/wait_group.h"
#include "effect.h"
#include "interrupt.h"
#include "scene.h"
#include "timer.h"

/* Scenes that lead straight to one another, with no time passing. */
#define MAX_SCENE_CHANGES 256

#define QUEUE_LOOKAHEAD 4

#define NAME_SIZE (TK_MESSAGE_SIZE / 2)

TK_HOT void run_task(tk_world *world, tk_task_record *task) {
    TK_ASSERT(tk_is_alive(task));
    TK_ASSERT(world->running == world->solo && !tk_running_task(world));
    /* A task that is still waiting is here because its time has come. */
    if (TK_UNLIKELY(task->node.state > TK_STATE_SLEEP)) {
        if (tk_in_wait_group(task)) {
            TK_OPTIONAL(world, tk_wait_group_time_out)(world, task);
            return;
        }
        tk_stop_waiting(world, task);
        task->self->why = TK_TIMED_OUT;
        if (!tk_has_rule(world, TK_RULE_EXACT_WAITS)) {
            task->self->remainder = 0;
        }
    }
    task->node.state = TK_STATE_ACTIVE;
    world->solo[0].task = tk_ref_of(world, task);
    if (TK_PROFILED(world)) {
        tk_run_profiled(world, task, tk_has_stack(task) ? task->sp : NULL);
    } else if (tk_has_stack(task)) {
        tk_resume(world, task->sp);
    } else {
        TK_OPTIONAL(world, tk_stackless_resume)(world, task);
    }
    world->solo[0].task = 0;
}

static void run_job(tk_world *world, tk_job_record *job) {
    tk_handler *handler = job->handler;
    intptr_t data = job->data;
    tk_pool_give(world, TK_JOBS(world), &job->node.record);
    if (TK_PROFILED(world)) {
        tk_profile_handler(world, (tk_timer){0}, handler, data);
    } else {
        tk_call_handler(world, handler, data, "a job");
    }
}

TK_HOT void run_node(tk_world *world, tk_node *node) {
    tk_clear_flags(node, TK_NODE_QUEUED);
    if (node->kind == TK_NODE_TASK) {
        run_task(world, (tk_task_record *)node);
        return;
    }
    (void)tk_enter_group(world, node->group);
    if (node->kind == TK_NODE_TIMER) {
        tk_timer_fire(world, (tk_timer_record *)node);
    } else if (node->kind == TK_NODE_JOB) {
        run_job(world, (tk_job_record *)node);
    } else if (node->kind == TK_NODE_ALARM) {
        ((tk_alarm *)node)->fire(world, (tk_alarm *)node);
    } else {
        TK_OPTIONAL(world, tk_time_limit_expire)(world, node);
    }
    world->context.group = 0;
}

/* The stack of a task that has slept is cold, and its page has left the TLB. The queue is circular,
 * so looking past its end is harmless. */
TK_HOT void fetch_a_later_task(const tk_world *world) {
#if TK_PRIVATE_LOOKAHEAD
    tk_link *link = tk_at(world, world->live.ready);
    for (int hops = 0; hops < QUEUE_LOOKAHEAD; hops++) {
        link = tk_at(world, link->next);
    }
    const tk_node *node = tk_node_of_link(link);
    if (node->kind == TK_NODE_TASK) {
        const tk_task_record *task = (const tk_task_record *)node;
        TK_PREFETCH(task->self);
        tk_private_fetch_stack(task->sp);
        tk_private_fetch_line(task->sp, 2); /* a timed wait has more frames than tk_next */
    }
#else
    (void)world;
#endif
}

static TK_COLD void name_node(const tk_world *world, const tk_node *node, char *name) {
    if (node->kind == TK_NODE_TASK) {
        tk_format(name, NAME_SIZE, "task %s", tk_name_of(world, (const tk_task_record *)node));
    } else {
        tk_format(name, NAME_SIZE, "a %s", node->kind == TK_NODE_JOB ? "job" : "timer");
    }
}

static bool drain(tk_world *world) {
    char last[NAME_SIZE]; /* taken before it runs, as it may not survive */
    uint32_t runs_left = world->max_runs;
    while (world->live.ready) {
        if (TK_UNLIKELY(runs_left == 0)) {
            tk_refuse(world, TK_E_RUNAWAY, (unsigned)world->max_runs, last);
            return false;
        }
        fetch_a_later_task(world);
        tk_node *node = tk_ready_pop(world);
        tk_group_record *group = tk_group_of(world, node);
        if (TK_UNLIKELY(!group->running)) {
            tk_list_append(world, &group->held, &node->record.link);
            continue;
        }
        /* A fast timer may fire many times in one jiffy, but not for ever, so it is no runaway. */
        bool counts = node->kind != TK_NODE_TIMER || !(node->flags & TK_TIMER_CATCHING_UP);
        if (counts && TK_UNLIKELY(--runs_left == 0)) {
            name_node(world, node, last);
        }
        run_node(world, node);
    }
    return true;
}

TK_INLINE bool run_ready(tk_world *world) {
    return !world->live.ready || drain(world);
}

TK_INLINE bool is_time_to_settle(const tk_world *world) {
    return world->live.now == world->live.next_settling;
}

static void queue_due(tk_world *world, bool only_fast_groups) {
    tk_ref chain = 0;
    TK_EACH_LINK (link, world, world->live.groups) {
        tk_group_record *group = tk_group_of_link(link);
        if (*tk_wheel_due(group) && (group->extra_ticks || !only_fast_groups)) {
            group->next_due = chain;
            chain = tk_ref_of(world, group);
        }
    }
    tk_wheel_release(world, chain);
}

/* A fast group has several ticks in one jiffy. All but its last run first, since they are earlier.
 * After a runaway the remaining ticks still pass, so that no clock is left behind. */
static bool run_extra_ticks(tk_world *world) {
    bool no_runaway = true;
    for (bool more = true; more;) {
        queue_due(world, true);
        no_runaway = no_runaway && run_ready(world);
        more = false;
#if !TK_BARE_METAL
        world->entities_indexed = false;
#endif
        TK_EACH_LINK (link, world, world->live.groups) {
            tk_group_record *group = tk_group_of_link(link);
            if (group->extra_ticks && group->running) {
                tk_wheel_tick(world, group);
                more |= --group->extra_ticks != 0;
            } else {
                group->extra_ticks = 0;
            }
        }
    }
    return no_runaway;
}

static bool run_jiffy(tk_world *world) {
    TK_ASSERT(world->live.jiffies_owed > 0);
    bool any_due = false;
    bool any_fast = false;
    world->live.jiffies_owed--;
    world->live.now++;
    TK_EACH_LINK (link, world, world->live.groups) {
        tk_group_record *group = tk_group_of_link(link);
        unsigned ticks = group->speed_whole;
        if (!group->running) {
            continue;
        }
        if (group->speed_part) {
            uint32_t phase = (uint32_t)group->phase + group->speed_part;
            bool carry = phase >= group->speed_den;
            group->phase = (uint16_t)(carry ? phase - group->speed_den : phase);
            ticks += carry;
        }
        if (ticks) {
            tk_wheel_tick(world, group);
            group->extra_ticks = (uint16_t)(ticks - 1);
            any_due |= *tk_wheel_due(group) != 0;
            any_fast |= ticks > 1;
        }
    }
    if (!any_due && !any_fast) {
        return true;
    }
    bool no_runaway = !any_fast || run_extra_ticks(world);
    queue_due(world, false);
    return no_runaway && run_ready(world);
}

#if TK_BARE_METAL
/* On a small CPU, visiting every group in every jiffy would be most of an idle step. So there the
 * clocks skip the jiffies in which nothing is due, and run_jiffy serves only groups with speeds of
 * their own. */
bool tk_run_jiffy_at_speeds(tk_world *world) {
    bool no_runaway = true;
    while (no_runaway && world->live.jiffies_owed && !is_time_to_settle(world)) {
        no_runaway = run_jiffy(world);
    }
    return no_runaway;
}

/* Counts the jiffies that can be skipped: none if a group runs at a speed of its own. A world that
 * has just armed something looks no further than this frame, since its next arming would make the
 * rest stale. The newest groups are the busiest, so they come first and shorten the search of the
 * others. */
static void find_quiet_jiffies(tk_world *world) {
    tk_live *live = &world->live;
    uint32_t quiet = live->armings == live->armings_seen ? TK_MAX_JIFFIES : live->jiffies_owed;
    for (tk_link *link = tk_list_last(world, live->groups); link;
         link = tk_list_prev(world, link)) {
        const tk_group_record *group = tk_group_of_link(link);
        if (group->running) {
            bool normal = group->speed_whole == 1 && !group->speed_part;
            quiet = normal && quiet ? tk_wheel_ticks_to_work(group, quiet) : 0;
        }
    }
    live->quiet_jiffies = quiet;
    live->armings_seen = live->armings;
}

/* Moves every clock to the last quiet jiffy, or to the frame's end or a settling if sooner. */
static bool skip_quiet_jiffies(tk_world *world) {
    tk_live *live = &world->live;
    uint32_t count = live->quiet_jiffies;
    count = count < live->jiffies_owed ? count : live->jiffies_owed;
    count = count < live->next_settling - live->now ? count : live->next_settling - live->now;
    live->quiet_jiffies -= count;
    live->jiffies_owed -= count;
    live->now += count;
    bool any_due = false;
    TK_EACH_LINK (link, world, live->groups) {
        tk_group_record *group = tk_group_of_link(link);
        if (!group->running) {
            continue;
        }
        group->now += count;
        if (!live->quiet_jiffies) {
            tk_wheel_arrive(world, group);
            any_due |= *tk_wheel_due(group) != 0;
        }
    }
    if (!any_due) {
        return true;
    }
    queue_due(world, false);
    return run_ready(world);
}

static bool run_some_jiffies(tk_world *world) {
    if (!world->live.quiet_jiffies || world->live.armings != world->live.armings_seen) {
        find_quiet_jiffies(world);
    }
    return world->live.quiet_jiffies ? skip_quiet_jiffies(world)
                                     : TK_OPTIONAL(world, tk_run_jiffy_at_speeds)(world);
}
#else
#define run_some_jiffies run_jiffy
#endif

/* The whole jiffies in the next period. `phase` is the fraction that earlier ones left over. */
TK_INLINE uint32_t next_period(const tk_period *period, uint32_t *phase) {
    if (*phase >= period->den - period->part) {
        *phase -= period->den - period->part;
        return period->whole + 1;
    }
    *phase += period->part;
    return period->whole;
}

void tk_plan_settling(tk_world *world) {
    tk_live *live = &world->live;
    live->next_settling = live->now + next_period(&world->settle_period, &live->settle_phase);
}

static bool settle(tk_world *world) {
    if (tk_settles_on_period(world)) {
        tk_plan_settling(world);
    }
    for (size_t i = 0; i < TK_LAYER_COUNT; i++) {
        const tk_layer *layer = world->live.layers[i].hooks;
        if (layer && layer->step) {
            layer->step(world);
        }
    }
    world->live.settled_at = world->live.now;
    return run_ready(world) &&
           (!world->live.request_count || TK_OPTIONAL(world, tk_settle_scenes)(world, true));
}

/* A settling that falls on the frame's last jiffy is left until the tasks in tk_next have run. */
static bool run_time(tk_world *world) {
    while (world->live.jiffies_owed) {
        if (!(is_time_to_settle(world) ? settle(world) : run_some_jiffies(world))) {
            return false;
        }
    }
    if (world->live.batched) {
        TK_OPTIONAL(world, tk_timers_queue_batch)(world);
    }
    return run_ready(world);
}

/* A new scene's tasks start in the same step, so that its first frame is not drawn empty. */
bool tk_settle_scenes(tk_world *world, bool start_tasks) {
    for (uint32_t changes = 0; world->live.request_count; changes++) {
        if (changes == MAX_SCENE_CHANGES) {
            tk_refuse(world, TK_E_SCENE_RUNAWAY, MAX_SCENE_CHANGES, tk_scene_name(world));
            return false;
        }
        tk_scene_apply_request(world);
        if (start_tasks && !world->live.request_count && !run_ready(world)) {
            return false;
        }
    }
    return true;
}

tk_status tk_settle_scenes_between_steps(tk_world *world) {
    world->busy++;
    bool settled = tk_settle_scenes(world, false);
    world->busy--;
    return settled ? TK_OK : TK_ERR_RUNAWAY;
}

static bool run_frame(tk_world *world) {
    if (tk_interrupts_pending(&world->interrupts) && !world->stepping_again) {
        TK_OPTIONAL(world, tk_interrupts_deliver)(world);
    }
    if (!run_ready(world) || !run_time(world)) {
        return false;
    }
    if (world->live.run_count || world->live.pending_joins) {
        world->in_run_list = true;
        tk_run_next_tasks(world);
        world->in_run_list = false;
    }
    return run_ready(world) && (!is_time_to_settle(world) || settle(world));
}

static void begin_step(tk_world *world) {
    tk_live *live = &world->live;
    live->frame++;
    live->jiffies_owed += next_period(&world->frame_period, &live->frame_phase);
    if (!tk_settles_on_period(world)) {
        live->next_settling = live->now + live->jiffies_owed;
    }
    if (live->joined_this_step) {
        tk_list_move_all(world, &live->joined_this_step, &live->pending_joins);
    }
    if (world->effects_shown) {
        TK_OPTIONAL(world, tk_drop_shown_effects)(world);
    }
}

/* Extra input has no earlier value to compare with, so every step marks what it has of it. Returns
 * whether there was any. */
static bool mark_extra_input(tk_world *world) {
    size_t count = TK_BARE_METAL ? 0 : tk_extra_input_in_use(world);
    for (size_t i = 0; i < count; i++) {
        tk_mark_timeline(world, TK_PLAYER_COUNT + 2, world->extra_input[i]);
    }
    return count != 0;
}

static void end_step(tk_world *world) {
    TK_ASSERT(!tk_running_task(world) && !world->host_stack_fn);
    TK_ASSERT(!world->dying && !world->cleaned && !world->cleaning_up);
    tk_live *live = &world->live;
    const tk_layer *entities = live->layers[TK_LAYER_ENTITY].hooks;
    if (tk_settles_on_period(world) && entities && entities->show) {
        entities->show(world);
    }
    world->effects_shown = world->effect_count;
    if (live->input_changed) {
        live->input_changed = mark_extra_input(world);
        for (uint32_t player = 0; !TK_BARE_METAL && player < TK_PLAYER_COUNT; player++) {
            if (live->input[player] != live->old_input[player]) {
                tk_mark_timeline(world, player, live->input[player]);
            }
        }
        tk_copy(live->old_input, live->input, sizeof live->input);
    }
}

tk_status tk_step(tk_world *world) {
    if (world->busy) {
        return tk_refuse(world, TK_E_BUSY, "tk_step");
    }
    tk_return_to_present_rules(world);
    for (tk_observer *observer = world->observers; observer; observer = observer->next) {
        observer->before_step(observer);
    }
#if TK_GUARD_PAGES
    tk_watch watch = {tk_stack_explain_fault, world, NULL};
    tk_port_watch_begin(&watch);
#endif
    world->busy++;
    begin_step(world);
    tk_profile(world, TK_PROFILE_STEP_BEGIN);
#if TK_BARE_METAL
    bool finished = run_frame(world);
#else
    tk_host_exceptions host;
    bool has_cpp = world->cpp.runtime != NULL;
    if (TK_UNLIKELY(has_cpp)) {
        tk_exceptions_leave_host(world, &host);
    }
    bool finished = run_frame(world);
    if (TK_UNLIKELY(has_cpp)) {
        tk_exceptions_return_to_host(world, &host);
    }
#endif
    end_step(world);
    tk_profile(world, TK_PROFILE_STEP_END);
    world->busy--;
#if TK_GUARD_PAGES
    tk_port_watch_end(&watch);
#endif
    tk_check_step(world);
    tk_status status = finished ? TK_OK : TK_ERR_RUNAWAY;
    for (tk_observer *observer = world->observers; observer; observer = observer->next) {
        tk_status found = observer->after_step(observer);
        status = status == TK_OK ? found : status;
    }
    return status;
}

tk_status tk_step_again(tk_world *world) {
    if (!tk_require_idle(world, "tk_step_again")) {
        return TK_ERR_STATE;
    }
    bool outer = world->stepping_again;
    world->stepping_again = true;
    tk_status status = tk_step(world);
    world->stepping_again = outer;
    return status;
}

bool tk_stepping_again(const tk_world *world) {
    return world->stepping_again;
}
