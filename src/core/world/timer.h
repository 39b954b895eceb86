/* Timers, as the scheduler and the numbered timers see them. */
#ifndef TICKLET_CORE_WORLD_TIMER_H
#define TICKLET_CORE_WORLD_TIMER_H

#include "core/state/world_state.h"

static inline tk_timer_extra *tk_timer_extra_of(const tk_world *world,
                                                const tk_timer_record *timer) {
#if TK_BARE_METAL
    return tk_at(world, tk_ref_of(world, &timer->extra));
#else
    return &world->timer_extras[tk_pool_slot(world, TK_TIMERS(world), timer, sizeof *timer)];
#endif
}

static inline tk_timer_record *tk_timer_of_resource(const tk_world *world, tk_resource *resource) {
    tk_timer_extra *extra = TK_CONTAINER(resource, tk_timer_extra, resource);
#if TK_BARE_METAL
    (void)world;
    return TK_CONTAINER(extra, tk_timer_record, extra);
#else
    return tk_pool_at(world, TK_TIMERS(world), (tk_ref)(extra - world->timer_extras));
#endif
}

/* The def has been checked, and the pool has room. */
tk_timer_record *tk_timer_add(tk_world *world, const tk_timer_def *def, tk_ref group);

void tk_timer_free(tk_world *world, tk_timer_record *timer);

/* Runs a timer that was just taken from the ready queue. */
void tk_timer_fire(tk_world *world, tk_timer_record *timer);

/* After a frame's last jiffy: queues the once_per_step timers that fell due in it. */
void tk_timers_queue_batch(tk_world *world);

#endif
