/* Timers whose handler is a C++ closure. tk_timer_free hands the closure to tk_clean_up, because a
 * destructor may do anything to the world. */
#include "core/task/closure.h"
#include "timer.h"

#if !TK_BARE_METAL
static void fire_closure(tk_world *world, intptr_t callable) {
    tk_closure *closure = tk_closure_of(callable);
    tk_closure_call(world, closure);
    if (closure->finished) {
        tk_closure_destroy(world, closure);
    }
}

static void destroy_ended_timer(tk_world *world) {
    tk_link *link = tk_list_first(world, world->cpp.ended_timers);
    tk_list_remove(world, link);
    tk_closure_destroy(world, TK_CONTAINER(link, tk_closure, resource.link));
}

tk_timer tk_private_closure_timer(tk_world *world, tk_timer_def *def, void **closure) {
    def->handler = fire_closure;
    def->data = (intptr_t)*closure;
    tk_timer handle = tk_timer_start(world, def);
    tk_timer_record *timer = tk_pool_find(world, TK_TIMERS(world), handle.slot, handle.generation);
    if (timer) {
        timer->node.flags |= TK_TIMER_CLOSURE;
        world->cpp.destroy_ended_timer = destroy_ended_timer;
        (void)tk_closure_adopt(world, closure, "timer");
    }
    return handle;
}
#endif
