/* Tweens: ease a property of an entity, or one of the game's numbers, to a value over time. */
#include "action_types.h"
#include "body.h"
#include "core/base/duration.h"
#include "timed_action.h"

/* tk_fixed_lerp, with no call in the usual case. */
TK_INLINE tk_fixed tween_lerp(tk_fixed from, tk_fixed to, tk_fixed amount) {
    tk_fixed span = tk_wrap_sub(to, from);
    if (!span || amount == TK_FIXED_ONE) {
        return to;
    }
    bool usual = (uint32_t)amount < TK_FIXED_ONE && (span < 0 ? to < from : to > from);
    return TK_LIKELY(usual) ? tk_wrap_add(from, tk_part_of(span, (uint16_t)amount))
                            : tk_fixed_lerp(from, to, amount);
}

TK_INLINE tk_fixed eased_progress(const tk_tween_action *tween, tk_time now) {
    tk_fixed progress = tk_timed_action_progress(&tween->timed, now);
    return tween->ease == TK_EASE_LINEAR ? progress : tk_ease_at((tk_ease)tween->ease, progress);
}

static void apply_tween(const tk_entity_action *action, tk_body *body) {
    const tk_tween_action *tween = (const tk_tween_action *)action;
    tk_fixed amount = eased_progress(tween, body->time);
    int32_t value = tween_lerp(tween->from.x, tween->to.x, amount);
    switch (action->channels) {
    case TK_CHANNEL_X | TK_CHANNEL_Y:
        tk_axis_put(&body->x, value);
        tk_axis_put(&body->y, tween_lerp(tween->from.y, tween->to.y, amount));
        break;
    case TK_CHANNEL_X:
        tk_axis_put(&body->x, value);
        break;
    case TK_CHANNEL_Y:
        tk_axis_put(&body->y, value);
        break;
    case TK_CHANNEL_HEIGHT:
        tk_axis_put(&body->z, value);
        break;
    case TK_CHANNEL_FACING:
        body->facing = (tk_angle)value;
        break;
    default:
        body->opacity = (uint8_t)(value < 0 ? 0 : value > TK_OPAQUE ? TK_OPAQUE : value);
    }
}

/* The eases before BACK never turn round. No ease is steeper than 24, or takes a sudden step of
 * more than a 512th of the way. */
static uint32_t stray_of_tween(const tk_entity_action *action, uint16_t ticks) {
    const tk_tween_action *tween = (const tk_tween_action *)action;
    if (tween->ease < TK_EASE_IN_BACK) {
        return 1;
    }
    uint32_t way = (tk_gap(tween->from.x, tween->to.x) | tk_gap(tween->from.y, tween->to.y)) >> 16;
    return 12 * (tk_mul16((uint16_t)way, tk_timed_action_share(&tween->timed, ticks)) >> 16) +
           way / 256 + 14;
}

static void fire_arrival(tk_world *world, tk_alarm *alarm) {
    tk_entity_action_end(world, (tk_entity_action *)alarm, TK_DONE);
}

static void fire_tween(tk_world *world, tk_alarm *alarm) {
    tk_tween_action *tween = (tk_tween_action *)alarm;
    if (!tween->period.den) {
        fire_arrival(world, alarm);
        return;
    }
    tk_trail_write(world, tk_entity_of_action(world, &tween->timed.action), TK_CHANGE_NOW);
    alarm->node.flags |= TK_ALARM_ENDLESS;
    tk_vec from = tween->from;
    tween->from = tween->to;
    tween->to = from;
    tk_carry at_turn = tween->timed.action.base.carry;
    tk_timed_action_begin(world, &tween->timed, &tween->period);
    tk_action_wake(world, &tween->timed.action.base, &at_turn);
}

static void visit_tween_range(const tk_world *world, const tk_entity_action *action,
                              tk_state_visitor *out) {
    const tk_tween_action *tween = (const tk_tween_action *)action;
    (void)world;
    tk_visit_field(out, "start", tween->timed.start);
    tk_visit_field(out, "ease", tween->ease);
    tk_visit_vec(out, "from", tween->from);
    tk_visit_vec(out, "to", tween->to);
}

static void visit_tween(const tk_world *world, const tk_entity_action *action,
                        tk_state_visitor *out) {
    const tk_tween_action *tween = (const tk_tween_action *)action;
    visit_tween_range(world, action, out);
    tk_visit_period(out, &tween->period, tween->period.den ? action->base.carry.part : 0);
}

static unsigned channels_of(tk_property property) {
    static const uint8_t channels[] = {
        TK_CHANNEL_X | TK_CHANNEL_Y, TK_CHANNEL_X,      TK_CHANNEL_Y,
        TK_CHANNEL_HEIGHT,           TK_CHANNEL_FACING, TK_CHANNEL_OPACITY};
    return (size_t)property < sizeof channels ? channels[property] : 0;
}

static const char *property_fault(tk_property property) {
    return channels_of(property) ? NULL : "the property is unknown";
}

static const char *timing_fault(tk_duration duration, tk_ease ease) {
    if (tk_duration_fault(duration)) {
        return "the duration is negative, too long or otherwise invalid";
    }
    return (unsigned)ease > TK_EASE_IN_OUT_BOUNCE ? "the ease is unknown" : NULL;
}

static const char *tween_fault(const tk_tween_def *def) {
    if (!def) {
        return "def is null";
    }
    const char *fault = property_fault(def->property);
    fault = fault ? fault : timing_fault(def->duration, def->ease);
    if (!fault && def->bounce && (!def->duration.num || def->duration.num < def->duration.den)) {
        return "a bounce must take a jiffy or more";
    }
    return fault;
}

static tk_vec property_in(const tk_body *body, tk_property property) {
    switch (property) {
    case TK_PROPERTY_POSITION:
        return (tk_vec){body->x.at.whole, body->y.at.whole};
    case TK_PROPERTY_X:
        return (tk_vec){body->x.at.whole, 0};
    case TK_PROPERTY_Y:
        return (tk_vec){body->y.at.whole, 0};
    case TK_PROPERTY_HEIGHT:
        return (tk_vec){body->z.at.whole, 0};
    case TK_PROPERTY_FACING:
        return (tk_vec){body->facing, 0};
    default:
        return (tk_vec){body->opacity, 0};
    }
}

const tk_entity_action_kind tk_tween_kind = {.name = "tween",
                                             .fire = fire_tween,
                                             .apply = apply_tween,
                                             .stray = stray_of_tween,
                                             .stop = tk_timed_action_stop,
                                             .visit = visit_tween};

static void launch_tween(tk_world *world, tk_tween_action *tween, tk_entity_record *entity,
                         const tk_tween_def *def) {
    unsigned channels = channels_of(def->property);
    tk_body *body = tk_take_control(world, entity, channels);
    tk_vec goal = def->property == TK_PROPERTY_POSITION ? def->position : (tk_vec){def->value, 0};
    tween->from = property_in(body, def->property);
    tween->to = def->relative ? tk_vec_add(tween->from, goal) : goal;
    if (def->property == TK_PROPERTY_FACING && !def->relative) {
        tween->to.x = tween->from.x + (int16_t)tk_wrap_sub(def->value, tween->from.x);
    }
    tween->ease = (uint8_t)def->ease;
    tk_period period = tk_period_of(def->duration);
    tween->timed.action.base.carry = tk_callers_carry(world);
    tk_entity_action_start(world, &tween->timed.action, &tk_tween_kind, entity, channels);
    tk_timed_action_begin(world, &tween->timed, &period);
    if (def->bounce) {
        tween->period = period;
    }
    if (!tween->timed.length) {
        apply_tween(&tween->timed.action, body);
    }
}

tk_status tk_tween_start(tk_world *world, tk_entity handle, const tk_tween_def *def) {
    static const char call[] = "tk_tween_start";
    const char *fault = tween_fault(def);
    if (fault) {
        return tk_refuse(world, TK_E_FAULT, call, fault);
    }
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (!entity) {
        return TK_OK;
    }
    tk_tween_action *tween = tk_entity_action_take(world, sizeof *tween);
    if (!tween) {
        return tk_refuse(world, TK_E_HEAP_FULL, call, sizeof *tween);
    }
    launch_tween(world, tween, entity, def);
    return TK_OK;
}

void tk_tween_stop(tk_world *world, tk_entity handle, tk_property property) {
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (property_fault(property)) {
        tk_refuse(world, TK_E_FAULT, "tk_tween_stop", property_fault(property));
    } else if (entity) {
        tk_end_actions(world, entity, channels_of(property), TK_GONE);
    }
}

void tk_begin_await_tween(tk_task_record *task, tk_entity handle, tk_property property) {
    static const char call[] = "tk_await_tween";
    const tk_entity_record *entity =
        tk_wait_find_entity(task, handle, property_fault(property), call);
    if (!entity) {
        return;
    }
    tk_entity_action *action = tk_find_action(task->self->world, entity, channels_of(property));
    if (action) {
        tk_begin_await_action(task, &action->base, call);
    } else {
        tk_begin_settled(task, TK_DONE, call);
    }
}

bool tk_await_tween(tk_self *self, tk_entity entity, tk_property property) {
    tk_task_record *task = tk_waiter(self, "tk_await_tween");
    if (!task) {
        return false;
    }
    tk_begin_await_tween(task, entity, property);
    return tk_wait_finish(task);
}

void tk_begin_tween(tk_task_record *task, tk_entity handle, const tk_tween_def *def,
                    const char *call) {
    tk_entity_record *entity = tk_wait_find_entity(task, handle, tween_fault(def), call);
    tk_tween_action *tween = entity && def ? tk_wait_take_action(task, sizeof *tween, call) : NULL;
    if (tween) {
        launch_tween(task->self->world, tween, entity, def);
        tk_wait_for_own_action(task, &tween->timed.action, call);
    }
}

static bool tween_and_wait(tk_self *self, tk_entity entity, const tk_tween_def *def,
                           const char *call) {
    tk_task_record *task = tk_waiter(self, call);
    if (!task) {
        return false;
    }
    tk_begin_tween(task, entity, def, call);
    return tk_finish_entity_wait(task, NULL);
}

bool tk_tween(tk_self *self, tk_entity entity, const tk_tween_def *def) {
    return tween_and_wait(self, entity, def, "tk_tween");
}

bool tk_move_to(tk_self *self, tk_entity entity, tk_vec position, tk_duration duration,
                tk_ease ease) {
    tk_tween_def def = {.position = position, .duration = duration, .ease = ease};
    return tween_and_wait(self, entity, &def, "tk_move_to");
}

bool tk_fade_to(tk_self *self, tk_entity entity, uint8_t opacity, tk_duration duration,
                tk_ease ease) {
    tk_tween_def def = {
        .property = TK_PROPERTY_OPACITY, .value = opacity, .duration = duration, .ease = ease};
    return tween_and_wait(self, entity, &def, "tk_fade_to");
}

static void write_value(tk_world *world, tk_entity_action *action) {
    const tk_tween_action *tween = (const tk_tween_action *)action;
    tk_fixed amount = eased_progress(tween, tk_action_now(world, &action->base));
    *tween->value = tween_lerp(tween->from.x, tween->to.x, amount);
}

/* Does not write during clean-up: a killed task's deferred handlers have run by then, and may have
 * freed or reset the number. */
static void stop_value(tk_world *world, tk_entity_action *action) {
    if (!world->cleaning_up) {
        write_value(world, action);
    }
}

const tk_entity_action_kind tk_value_tween_kind = {.name = "tween of a number",
                                                   .fire = fire_arrival,
                                                   .step = write_value,
                                                   .stop = stop_value,
                                                   .visit = visit_tween_range};

void tk_begin_tween_value(tk_task_record *task, int32_t *value, int32_t to, tk_duration duration,
                          tk_ease ease) {
    static const char call[] = "tk_tween_value";
    tk_world *world = task->self->world;
    const char *fault = timing_fault(duration, ease);
    if (fault || !value) {
        tk_wait_refuse_because(task, call, fault ? fault : "value is null");
        return;
    }
    tk_tween_action *tween = tk_wait_take_action(task, sizeof *tween, call);
    if (tween) {
        tween->value = value;
        tween->from.x = *value;
        tween->to.x = to;
        tween->ease = (uint8_t)ease;
        tk_entity_action_start_unattached(world, &tween->timed.action, &tk_value_tween_kind,
                                          task->node.group);
        tk_period period = tk_period_of(duration);
        tween->timed.action.base.carry = tk_callers_carry(world);
        tk_timed_action_begin(world, &tween->timed, &period);
        tk_wait_for_own_action(task, &tween->timed.action, call);
    }
}

bool tk_tween_value(tk_self *self, int32_t *value, int32_t to, tk_duration duration, tk_ease ease) {
    tk_task_record *task = tk_waiter(self, "tk_tween_value");
    if (!task) {
        return false;
    }
    tk_begin_tween_value(task, value, to, duration, ease);
    return tk_finish_entity_wait(task, NULL);
}
