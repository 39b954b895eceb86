/* Timers by handle. Firing k is due at start + delay + k * period, exactly. */
#ifndef TICKLET_TIMER_H
#define TICKLET_TIMER_H

#include "duration.h"

typedef struct tk_timer_def {
    tk_duration delay;  /* to the first firing; zero: in this jiffy, after what is queued */
    tk_duration period; /* zero: fire once */
    tk_handler *handler;
    intptr_t data;
    int priority;    /* higher runs first; 0 is normal */
    tk_task owner;   /* if set, the timer ends with that task */
    tk_group group;  /* Default: the caller's */
    bool persistent; /* outlives its scene */

    /* Call the handler at most once a step, after the frame's last jiffy, however many firings
     * fell due. tk_timer_firings tells how many. */
    bool once_per_step;
} tk_timer_def;

TK_BEGIN_DECLS

TK_API tk_timer tk_timer_start(tk_world *world, const tk_timer_def *def);

/* Cancels the timer. It will not fire, even if it was due in this jiffy. Returns false if the
 * handle was stale. */
TK_API bool tk_timer_cancel(tk_world *world, tk_timer timer);

/* True until the timer is cancelled or, for a one-shot, until just before its handler runs. */
TK_API bool tk_timer_active(const tk_world *world, tk_timer timer);

/* Whole jiffies to the next firing, on its group's clock. Zero if the handle is stale. */
TK_API tk_duration tk_timer_time_left(const tk_world *world, tk_timer timer);

/* A paused timer is still active, and keeps the time it had left. False if the handle was stale. */
TK_API bool tk_timer_pause(tk_world *world, tk_timer timer);
TK_API bool tk_timer_resume(tk_world *world, tk_timer timer);
TK_API bool tk_timer_paused(const tk_world *world, tk_timer timer);

/* In a timer's handler, these return that timer and the number of firings that the call stands for.
 * Elsewhere they return none and 0. */
TK_API tk_timer tk_timer_current(const tk_world *world);
TK_API uint32_t tk_timer_firings(const tk_world *world);

/* Cancels every timer of every scene and zeroes tk_clock. tk_now and tasks are left alone. */
TK_API void tk_timers_reset(tk_world *world);

TK_END_DECLS

#endif
