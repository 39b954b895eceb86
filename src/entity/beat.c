/* The musical clock of a scene, and waits for its beats and bars. */
#include "action_types.h"
#include "core/base/duration.h"
#include "core/world/group.h"
#include "entity_action.h"

static void announce_beat(tk_world *world, tk_beat_clock *clock) {
    tk_arm(world, &clock->action.base.alarm.node,
           tk_period_advance(&clock->period, &clock->remainder));
    tk_wake_all(world, &clock->action.base.waiters, TK_DONE, 0);
    if (!clock->beats_to_bar) {
        clock->beats_to_bar = clock->beats_per_bar;
        tk_wake_all(world, &clock->bar_waiters, TK_DONE, 0);
    }
}

static void fire_beat(tk_world *world, tk_alarm *alarm) {
    tk_beat_clock *clock = (tk_beat_clock *)alarm;
    clock->count++;
    clock->beats_to_bar--;
    announce_beat(world, clock);
}

static void stop_beats(tk_world *world, tk_entity_action *action) {
    tk_wake_all(world, &((tk_beat_clock *)action)->bar_waiters, TK_GONE, 0);
}

static void visit_beat_clock(const tk_world *world, const tk_entity_action *action,
                             tk_state_visitor *out) {
    const tk_beat_clock *clock = (const tk_beat_clock *)action;
    tk_visit_period(out, &clock->period, clock->remainder);
    tk_visit_field(out, "beat", clock->count);
    tk_visit_field(out, "beats per bar", clock->beats_per_bar);
    tk_visit_field(out, "beats to the next bar", clock->beats_to_bar);
    tk_visit_waiters(world, clock->bar_waiters, out);
}

const tk_entity_action_kind tk_beat_clock_kind = {
    .name = "beat clock", .fire = fire_beat, .stop = stop_beats, .visit = visit_beat_clock};

static tk_beat_clock *clock_of_scene(const tk_world *world, uint8_t scene) {
    const tk_entity_state *layer = tk_entity_layer_of(world);
    TK_EACH_LINK (link, world, layer ? layer->actions : 0) {
        tk_entity_action *action = tk_entity_action_of_link(link);
        if (action->kind == &tk_beat_clock_kind &&
            tk_action_group(world, &action->base)->scene == scene) {
            return (tk_beat_clock *)action;
        }
    }
    return NULL;
}

static uint8_t callers_scene(const tk_world *world) {
    return ((const tk_group_record *)tk_at(world, tk_callers_group(world, NULL)))->scene;
}

static tk_beat_clock *callers_clock(const tk_world *world) {
    tk_beat_clock *clock = clock_of_scene(world, callers_scene(world));
    return clock ? clock : clock_of_scene(world, TK_NO_SCENE);
}

tk_status tk_beat_start(tk_world *world, tk_duration period, uint32_t beats_per_bar) {
    static const char call[] = "tk_beat_start";
    if (!tk_require_duration(world, period, call, "period")) {
        return TK_ERR_ARGUMENT;
    }
    if (!period.num || period.num < period.den || !beats_per_bar) {
        return tk_refuse(world, TK_E_FAULT, call,
                         beats_per_bar ? "a beat must take a jiffy or more" : "a bar needs a beat");
    }
    tk_ref group = tk_callers_group(world, NULL);
    tk_beat_clock *clock = clock_of_scene(world, callers_scene(world));
    if (clock) {
        tk_unschedule(world, &clock->action.base.alarm.node);
        clock->action.base.alarm.node.group = group;
    } else {
        clock = tk_entity_action_take(world, sizeof *clock);
        if (!clock) {
            return tk_refuse(world, TK_E_HEAP_FULL, call, sizeof *clock);
        }
        tk_entity_action_start_unattached(world, &clock->action, &tk_beat_clock_kind, group);
    }
    clock->period = tk_period_of(period);
    clock->remainder = clock->count = clock->beats_to_bar = 0;
    clock->beats_per_bar = beats_per_bar;
    announce_beat(world, clock);
    return TK_OK;
}

void tk_beat_stop(tk_world *world) {
    tk_beat_clock *clock = callers_clock(world);
    if (clock) {
        tk_entity_action_end(world, &clock->action, TK_GONE);
    }
}

uint32_t tk_beat_count(const tk_world *world) {
    const tk_beat_clock *clock = callers_clock(world);
    return clock ? clock->count : 0;
}

static const char *beat_call(bool bar) {
    return bar ? "tk_await_bar" : "tk_await_beat";
}

void tk_begin_await_beat(tk_task_record *task, bool bar) {
    tk_beat_clock *clock = callers_clock(task->self->world);
    if (clock) {
        tk_list *waiters = bar ? &clock->bar_waiters : &clock->action.base.waiters;
        tk_begin_wait_in(task, waiters, TK_STATE_LAYER, beat_call(bar));
    } else {
        tk_begin_settled(task, TK_GONE, beat_call(bar));
    }
}

static bool await_beat_or_bar(tk_self *self, bool bar) {
    tk_task_record *task = tk_waiter(self, beat_call(bar));
    if (!task) {
        return false;
    }
    tk_begin_await_beat(task, bar);
    return tk_wait_finish(task);
}

bool tk_await_beat(tk_self *self) {
    return await_beat_or_bar(self, false);
}

bool tk_await_bar(tk_self *self) {
    return await_beat_or_bar(self, true);
}
