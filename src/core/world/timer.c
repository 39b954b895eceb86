/* Timers: handlers that fire after a delay, once or repeatedly. */
#include "timer.h"

#include "core/base/duration.h"
#include "core/sched/timer_wheel.h"
#include "core/state/guard.h"
#include "core/state/profile_event.h"
#include "core/state/rules.h"
#include "core/task/closure.h"
#include "core/task/task.h"
#include "core/task/task_end.h"
#include "core/task/task_resources.h"
#include "group.h"

/* A timer that fires up to this often in a jiffy counts once against max_runs. A faster one counts
 * at every firing. */
#define FREE_FIRINGS 256

static tk_timer_record *find_timer(const tk_world *world, tk_timer handle) {
    return tk_pool_find(world, TK_TIMERS(world), handle.slot, handle.generation);
}

#if TK_BARE_METAL
#define retire_closure(world, timer) ((void)0)
#define destroy_retired_closures(world) ((void)0)
#else
/* A closure that is being called is destroyed when it returns; see closure_timer.c. */
static void retire_closure(tk_world *world, const tk_timer_record *timer) {
    if (TK_LIKELY(!(timer->node.flags & TK_TIMER_CLOSURE))) {
        return;
    }
    tk_closure *closure = tk_closure_of(timer->data);
    if (world->firing == timer && world->firing_generation == timer->node.record.generation) {
        closure->finished = true;
    } else {
        tk_list_append(world, &world->cpp.ended_timers, &closure->resource.link);
    }
}

static void destroy_retired_closures(tk_world *world) {
    if (tk_has_ended_timers(world)) {
        tk_clean_up_on_host(world);
    }
}
#endif

void tk_timer_free(tk_world *world, tk_timer_record *timer) {
    retire_closure(world, timer);
    tk_unschedule(world, &timer->node);
    if (TK_UNLIKELY(timer->node.flags & TK_TIMER_OWNED)) {
        tk_list_leave(world, &tk_timer_extra_of(world, timer)->resource.link);
    }
    if (TK_UNLIKELY(timer->node.number)) {
        uint8_t scene = tk_group_of(world, &timer->node)->scene;
        world->scenes[scene].numbered[timer->node.number - 1] = 0;
        TK_ASSERT(world->live.numbered_timers > 0);
        world->live.numbered_timers--;
    }
    tk_pool_give(world, TK_TIMERS(world), &timer->node.record);
}

static void release_owned_timer(tk_world *world, tk_resource *resource) {
    tk_timer_free(world, tk_timer_of_resource(world, resource));
}

const tk_resource_kind tk_owned_timer_kind = {"timer", release_owned_timer, NULL};

TK_HOT tk_timer_record *take_timer(tk_world *world, const tk_timer_def *def, tk_ref group) {
    tk_timer_record *timer = tk_pool_take(world, TK_TIMERS(world));
    tk_node_init(&timer->node, TK_NODE_TIMER, group, def->priority);
    timer->period = (tk_period){0};
    timer->handler = def->handler;
    timer->data = def->data;
    return timer;
}

tk_timer_record *tk_timer_add(tk_world *world, const tk_timer_def *def, tk_ref group) {
    TK_ASSERT(def->handler && group);
    tk_timer_record *timer = take_timer(world, def, group);
    if (def->once_per_step) {
        TK_WILL_CALL(world, tk_timers_queue_batch);
        timer->node.flags = TK_TIMER_BATCHED;
    }
    tk_period delay = tk_period_of(def->delay);
    if (def->period.num) {
        timer->period = tk_period_of(def->period);
        /* Rounding the delay up to the period's grid moves no firing to another jiffy. */
        uint32_t den = timer->period.den;
        uint32_t remainder = 0;
        if (delay.part) {
            remainder = den - (delay.den == den ? delay.part : tk_part_over(&delay, den));
        }
        tk_timer_extra_of(world, timer)->remainder = remainder;
    }
    tk_arm(world, &timer->node, delay.whole + (delay.part != 0));
    return timer;
}

static bool timers_full(const tk_world *world) {
    const tk_pool *timers = TK_TIMERS(world);
    return timers->live - world->live.numbered_timers >= world->max_timers || tk_pool_full(timers);
}

TK_HOT bool accept_duration(const tk_world *world, tk_duration duration, const char *what) {
    bool plain = duration.den ? duration.num <= TK_MAX_JIFFIES : !duration.num;
    return plain || tk_require_duration(world, duration, "tk_timer_start", what);
}

TK_GENERAL tk_timer start_any_timer(tk_world *world, const tk_timer_def *def) {
    static const char call[] = "tk_timer_start";
    tk_task_record *owner = NULL;
    if (!def || !def->handler) {
        tk_refuse(world, TK_E_NULL, call, def ? "handler" : "def");
        return (tk_timer){0};
    }
    if (!accept_duration(world, def->delay, "delay") ||
        !accept_duration(world, def->period, "period") ||
        !(TK_IS_NONE(def->owner) || tk_require_owner(world, def->owner, call, &owner))) {
        return (tk_timer){0};
    }
    tk_ref group = tk_choose_group(world, def->group, def->persistent, owner, call);
    if (!group) {
        return (tk_timer){0};
    }
    if (timers_full(world)) {
        tk_refuse(world, TK_E_POOL_FULL, call, (unsigned)world->max_timers, "max_timers");
        return (tk_timer){0};
    }
    tk_timer_record *timer = tk_timer_add(world, def, group);
    if (owner) {
        timer->node.flags |= TK_TIMER_OWNED;
        tk_resource_attach(world, owner, &tk_timer_extra_of(world, timer)->resource,
                           &tk_owned_timer_kind);
    }
    return TK_HANDLE(tk_timer, world, TK_TIMERS(world), timer);
}

/* The commonest timer fires once, after whole jiffies, and has no options to look into. */
static bool is_plain_delay(const tk_timer_def *def) {
    uint32_t options = def->period.num | def->owner.generation | def->group.generation |
                       def->persistent | def->once_per_step;
    return !options && def->handler && def->delay.den == 1 && def->delay.num - 1 < TK_MAX_JIFFIES;
}

tk_timer tk_timer_start(tk_world *world, const tk_timer_def *def) {
    if (TK_BARE_METAL || TK_UNLIKELY(!def || !is_plain_delay(def) || timers_full(world))) {
        return start_any_timer(world, def);
    }
    uint32_t jiffies = def->delay.num;
    tk_group_record *group = tk_at(world, tk_callers_group(world, NULL));
    tk_timer_record *timer = take_timer(world, def, tk_ref_of(world, group));
    tk_timer handle = TK_HANDLE(tk_timer, world, TK_TIMERS(world), timer);
    tk_wheel_insert(world, group, &timer->node, group->now + jiffies);
    return handle;
}

static bool is_too_fast(const tk_world *world, const tk_period *period) {
    return !period->whole && (period->den - 1) / FREE_FIRINGS >= period->part &&
           tk_has_rule(world, TK_RULE_COUNT_ALL_WORK);
}

/* Returns the number of firings that this call stands for. */
static uint32_t rearm(tk_world *world, tk_timer_record *timer) {
    TK_ASSERT(timer->period.den != 0);
    const tk_group_record *group = tk_group_of(world, &timer->node);
    uint32_t *remainder = &tk_timer_extra_of(world, timer)->remainder;
    uint32_t firings = 1;
    tk_time due = timer->node.due + tk_period_advance(&timer->period, remainder);
    for (; (timer->node.flags & TK_TIMER_BATCHED) && tk_is_due(group, due); firings++) {
        if (!timer->period.whole) { /* count the rest of this jiffy's firings at once */
            firings += *remainder / timer->period.part;
            *remainder %= timer->period.part;
        }
        due += tk_period_advance(&timer->period, remainder);
    }
    tk_clear_flags(&timer->node, TK_TIMER_BATCH_READY | TK_TIMER_CATCHING_UP);
    if (tk_is_due(group, due) && !is_too_fast(world, &timer->period)) {
        timer->node.flags |= TK_TIMER_CATCHING_UP;
    }
    tk_arm_at(world, &timer->node, due);
    return firings;
}

void tk_timer_fire(tk_world *world, tk_timer_record *timer) {
    TK_ASSERT(!world->firing && !timer->node.record.link.home);
    if ((timer->node.flags & (TK_TIMER_BATCHED | TK_TIMER_BATCH_READY)) == TK_TIMER_BATCHED) {
        tk_list_append(world, &world->live.batched, &timer->node.record.link);
        return;
    }
    tk_handler *handler = timer->handler;
    intptr_t data = timer->data;
    world->firing = timer;
    world->firing_generation = timer->node.record.generation;
    if (timer->period.den) {
        world->firings = rearm(world, timer);
    } else {
        world->firings = 1;
        tk_timer_free(world, timer);
    }
    if (TK_PROFILED(world)) {
        tk_profile_handler(world, tk_timer_current(world), handler, data);
    } else {
        tk_call_handler(world, handler, data, "a timer");
    }
    world->firing = NULL;
}

void tk_timers_queue_batch(tk_world *world) {
    TK_EACH_LINK (link, world, world->live.batched) {
        tk_node_of_link(link)->flags |= TK_TIMER_BATCH_READY;
    }
    tk_ready_push_all(world, &world->live.batched);
}

TK_GENERAL bool cancel_any_timer(tk_world *world, tk_timer_record *timer) {
    tk_timer_free(world, timer);
    destroy_retired_closures(world);
    return true;
}

bool tk_timer_cancel(tk_world *world, tk_timer handle) {
    tk_timer_record *timer = find_timer(world, handle);
    if (TK_UNLIKELY(!timer)) {
        return false;
    }
    /* Reading the record often misses the cache. With less work depending on that read, the CPU can
     * overlap more misses. */
    unsigned special =
        timer->node.flags & (TK_NODE_QUEUED | TK_TIMER_PAUSED | TK_TIMER_OWNED | TK_TIMER_CLOSURE);
    if (TK_BARE_METAL || TK_UNLIKELY(special | timer->node.number)) {
        return cancel_any_timer(world, timer);
    }
    /* Stores that miss the cache wait for each other, and prefetches do not. */
    tk_link *link = &timer->node.record.link;
    TK_PREFETCH(tk_at(world, link->prev));
    TK_PREFETCH(tk_at(world, link->next));
    tk_list_remove(world, link);
    tk_pool_give(world, TK_TIMERS(world), &timer->node.record);
    return true;
}

bool tk_timer_active(const tk_world *world, tk_timer timer) {
    return find_timer(world, timer) != NULL;
}

/* Wraps below zero for a once_per_step timer that is overdue. */
static uint32_t jiffies_left(const tk_world *world, const tk_node *node) {
    return node->flags & TK_TIMER_PAUSED ? node->time_left
                                         : node->due - tk_group_of(world, node)->now;
}

tk_duration tk_timer_time_left(const tk_world *world, tk_timer handle) {
    const tk_timer_record *timer = find_timer(world, handle);
    uint32_t left = timer ? jiffies_left(world, &timer->node) : 0;
    return (tk_duration){left <= TK_MAX_JIFFIES ? left : 0, 1};
}

bool tk_timer_pause(tk_world *world, tk_timer handle) {
    tk_timer_record *timer = find_timer(world, handle);
    if (timer) {
        tk_unschedule(world, &timer->node);
        tk_clear_flags(&timer->node, TK_TIMER_BATCH_READY | TK_TIMER_CATCHING_UP);
        timer->node.time_left = jiffies_left(world, &timer->node);
        timer->node.flags |= TK_TIMER_PAUSED;
    }
    return timer != NULL;
}

bool tk_timer_resume(tk_world *world, tk_timer handle) {
    tk_timer_record *timer = find_timer(world, handle);
    if (timer && (timer->node.flags & TK_TIMER_PAUSED)) {
        tk_clear_flags(&timer->node, TK_TIMER_PAUSED);
        tk_arm(world, &timer->node, timer->node.time_left);
    }
    return timer != NULL;
}

bool tk_timer_paused(const tk_world *world, tk_timer handle) {
    const tk_timer_record *timer = find_timer(world, handle);
    return timer && (timer->node.flags & TK_TIMER_PAUSED);
}

tk_timer tk_timer_current(const tk_world *world) {
    if (!world->firing) {
        return (tk_timer){0};
    }
    tk_timer handle = TK_HANDLE(tk_timer, world, TK_TIMERS(world), world->firing);
    handle.generation = world->firing_generation;
    return handle;
}

uint32_t tk_timer_firings(const tk_world *world) {
    return world->firing ? world->firings : 0;
}

void tk_timers_reset(tk_world *world) {
    TK_EACH_RECORD (tk_timer_record, timer, world, TK_TIMERS(world)) {
        tk_timer_free(world, timer);
    }
    world->live.clock_zero = world->live.now;
    destroy_retired_closures(world);
}
