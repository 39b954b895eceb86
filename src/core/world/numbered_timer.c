/* Numbered timers are ordinary ones, in slots that the pool keeps for each scene. */
#include "core/base/duration.h"
#include "core/state/error.h"
#include "group.h"
#include "timer.h"

/* The caller's group, unless that is persistent and so has no numbers of its own. */
static tk_ref numbering_group(const tk_world *world) {
    tk_ref group = tk_callers_group(world, NULL);
    bool persistent = ((const tk_group_record *)tk_at(world, group))->scene == TK_NO_SCENE;
    return persistent ? tk_top_scene(world)->group : group;
}

static tk_ref *require_number(const tk_world *world, int number) {
    if (number < 0 || number >= TK_TIMER_COUNT) {
        tk_refuse(world, TK_E_TIMER_NUMBER, number, TK_TIMER_COUNT - 1);
        return NULL;
    }
    const tk_group_record *group = tk_at(world, numbering_group(world));
    return &world->scenes[group->scene].numbered[number];
}

static tk_status set_number(tk_world *world, int number, const tk_timer_def *def,
                            const char *call) {
    tk_ref *held = require_number(world, number);
    if (!held || !tk_require_duration(world, def->delay, call, "delay") ||
        !tk_require_duration(world, def->period, call, "rate")) {
        return TK_ERR_ARGUMENT;
    }
    if (!def->handler) {
        return tk_refuse(world, TK_E_NULL, call, "handler");
    }
    if (*held) {
        tk_timer_free(world, tk_at(world, *held));
    }
    if (tk_pool_full(TK_TIMERS(world))) { /* only if slots have been retired */
        return tk_refuse(world, TK_E_POOL_FULL, call, (unsigned)world->max_timers, "max_timers");
    }
    tk_timer_record *timer = tk_timer_add(world, def, numbering_group(world));
    timer->node.number = (uint8_t)(number + 1);
    world->live.numbered_timers++;
    *held = tk_ref_of(world, timer);
    return TK_OK;
}

tk_status tk_event_set_repeat(tk_world *world, int number, tk_duration delay, tk_duration period,
                              tk_handler *handler, intptr_t data) {
    static const char call[] = "tk_event_set_repeat";
    if (!period.num) {
        return tk_refuse(world, TK_E_ZERO_RATE, call);
    }
    tk_timer_def def = {.delay = delay, .period = period, .handler = handler, .data = data};
    return set_number(world, number, &def, call);
}

tk_status tk_event_set_delay(tk_world *world, int number, tk_duration delay, tk_handler *handler,
                             intptr_t data) {
    tk_timer_def def = {.delay = delay, .handler = handler, .data = data};
    return set_number(world, number, &def, "tk_event_set_delay");
}

tk_status tk_event_cancel(tk_world *world, int number) {
    const tk_ref *held = require_number(world, number);
    if (held && *held) {
        tk_timer_free(world, tk_at(world, *held));
    }
    return held ? TK_OK : TK_ERR_ARGUMENT;
}

tk_timer tk_event_timer(const tk_world *world, int number) {
    const tk_ref *held = require_number(world, number);
    if (!held || !*held) {
        return (tk_timer){0};
    }
    const tk_timer_record *timer = tk_at(world, *held);
    return TK_HANDLE(tk_timer, world, TK_TIMERS(world), timer);
}
