/* Tweens, animation, hits and power, as waits for scripts. */
#include "entity/entity_extras.h"
#include "entity/hit_wait.h"
#include "module_entity.h"

/* The words of a wait's state. The entity comes first. A tween's wait then has the first enum's
 * other words, and a wait for anything else has the second enum's. */
enum { WORD_SLOT, WORD_GENERATION, WORD_TICKET, WORD_DUE };
enum { WORD_KINDS = WORD_TICKET, WORD_POWER = WORD_KINDS, WORD_WAITER };

static tk_entity entity_of_wait(const uint32_t *state) {
    return (tk_entity){state[WORD_SLOT], state[WORD_GENERATION]};
}

static void keep_entity_of_wait(tk_host_call *call, uint32_t *state) {
    state[WORD_SLOT] = tk_arg_entity(call, 0).slot;
    state[WORD_GENERATION] = tk_arg_entity(call, 0).generation;
}

static void start_script_path(tk_host_call *call) {
    tk_vec points[TK_MAX_ARGUMENTS / 2];
    tk_path path = {.points = points, .speed = tk_arg_fixed(call, 1)};
    if (tk_arg_count(call) % 2 != 0) {
        tk_host_fail(call, "a path needs an x and a y for each point");
        return;
    }
    for (size_t i = 2; i < tk_arg_count(call); i += 2) {
        points[path.count++] = tk_arg_vec(call, i);
    }
    tk_world *world = tk_intercept_begin(call);
    (void)tk_path_start(world, tk_arg_entity(call, 0), &path);
    tk_intercept_end(world);
}

void tk_script_tween(tk_host_call *call) {
    int32_t form = tk_host_tag(call);
    if (form == TK_FORM_FOLLOW) {
        start_script_path(call);
        return;
    }
    size_t last = tk_arg_count(call) - 1;
    tk_tween_def def = {.duration = tk_arg_duration(call, last - 1),
                        .ease = (tk_ease)tk_arg_long(call, last),
                        .relative = form == TK_FORM_MOVE_BY || form == TK_FORM_SWAY ||
                                    form == TK_FORM_TURN_BY,
                        .bounce = form == TK_FORM_SWAY};
    if (form <= TK_FORM_SWAY) {
        def.position = tk_arg_vec(call, 1);
    } else if (form == TK_FORM_RISE_TO) {
        def.property = TK_PROPERTY_HEIGHT;
        def.value = tk_arg_fixed(call, 1);
    } else if (form != TK_FORM_FADE_TO) {
        def.property = TK_PROPERTY_FACING;
        def.value = tk_arg_turn(call, 1);
    } else if (tk_arg_within(call, 1, "the opacity", 0, TK_OPAQUE, &def.value)) {
        def.property = TK_PROPERTY_OPACITY;
    } else {
        return;
    }
    tk_world *world = tk_intercept_begin(call);
    (void)tk_tween_start(world, tk_arg_entity(call, 0), &def);
    tk_intercept_end(world);
}

/* The tween starts at the call, so it may have finished or been replaced before the waiting task
 * first runs. The ticket tells it from later tweens. If it is gone, its due time tells whether it
 * finished or was replaced. */
static void begin_script_tween(tk_host_call *call, uint32_t *state) {
    tk_world *world = tk_host_world(call);
    keep_entity_of_wait(call, state);
    tk_script_tween(call);
    const tk_entity_record *entity = tk_find_entity(world, entity_of_wait(state));
    if (entity && entity->actions && !call->failed) {
        tk_entity_action *action = tk_entity_action_of_link(tk_list_last(world, entity->actions));
        state[WORD_TICKET] = action->base.ticket = world->live.armings++ << 1 | 1;
        state[WORD_DUE] = action->base.alarm.node.due;
    }
}

static tk_entity_action *tween_of_wait(const tk_world *world, const uint32_t *state) {
    const tk_entity_record *entity = tk_find_entity(world, entity_of_wait(state));
    TK_EACH_LINK (link, world, entity && state[WORD_TICKET] ? entity->actions : 0) {
        if (tk_entity_action_of_link(link)->base.ticket == state[WORD_TICKET]) {
            return tk_entity_action_of_link(link);
        }
    }
    return NULL;
}

static void resume_script_tween(tk_host_call *call, uint32_t *state) {
    const tk_world *world = tk_host_world(call);
    if (tk_host_woken(call)) {
        return;
    }
    const tk_entity_record *entity = tk_find_entity(world, entity_of_wait(state));
    tk_entity_action *tween = tween_of_wait(world, state);
    tk_task_record *task = tween ? tk_host_suspend(call) : NULL;
    if (task) {
        tk_begin_wait_in(task, &tween->base.waiters, TK_STATE_LAYER, "a tween");
    } else if (!tween && !(entity && tk_is_due(tk_at(world, entity->group), state[WORD_DUE]))) {
        tk_host_abort(call, TK_WAITERR_ABORTED);
    }
}

static void cancel_script_tween(tk_host_call *call, uint32_t *state) {
    tk_entity_action *tween = tween_of_wait(tk_host_world(call), state);
    if (tween) {
        tk_entity_action_end(tk_host_world(call), tween, TK_GONE);
    }
}

const tk_host_wait tk_tween_wait = {begin_script_tween, resume_script_tween, cancel_script_tween};

void tk_script_animate(tk_host_call *call) {
    int32_t first = 0;
    int32_t count = 0;
    if (tk_arg_within(call, 1, "the first frame", 0, UINT16_MAX, &first) &&
        tk_arg_within(call, 2, "the count of frames", 1, INT16_MAX, &count)) {
        tk_animation animation = {.first = (uint16_t)first,
                                  .count = (uint16_t)count,
                                  .rate = tk_arg_duration(call, 3),
                                  .play = tk_arg_count(call) > 4 ? (tk_play)tk_arg_long(call, 4)
                                                                 : TK_PLAY_ONCE};
        tk_world *world = tk_intercept_begin(call);
        (void)tk_animate(world, tk_arg_entity(call, 0), &animation);
        tk_intercept_end(world);
    }
}

static bool waits_for_hit(tk_host_call *call) {
    return tk_host_tag(call) == TK_FORM_HIT || tk_host_tag(call) == TK_FORM_CONTACT;
}

static void note_contact(tk_host_call *call, tk_entity entity, const tk_hit *hit) {
    tk_world *world = tk_intercept_begin(call);
    tk_contact_note *note = tk_take_contact_note(world, entity, "Contact");
    tk_intercept_end(world);
    if (note) {
        note->point = hit->point;
        note->normal = hit->normal;
    }
}

static void begin_event_wait(tk_host_call *call, uint32_t *state) {
    int32_t kinds = 0;
    keep_entity_of_wait(call, state);
    if (tk_host_tag(call) == TK_FORM_PLAY) {
        tk_script_animate(call);
    } else if (tk_host_tag(call) == TK_FORM_POWER) {
        int32_t power = 0;
        (void)tk_arg_within(call, 1, "the power", 1, INT32_MAX, &power);
        state[WORD_POWER] = (uint32_t)power;
    } else if (waits_for_hit(call) &&
               tk_arg_within(call, 1, "the set of kinds", 0, UINT16_MAX, &kinds)) {
        state[WORD_KINDS] = (uint32_t)kinds;
    }
}

/* The task is running, or a patch has cancelled its wait. One that is ending releases its action by
 * itself. */
void tk_close_script_entity_wait(tk_world *world, uint32_t waiter, tk_entity_wait_result *result) {
    const tk_pool *pool = TK_TASKS(world);
    tk_task_record *task =
        waiter - 1 < pool->used ? tk_pool_at(world, pool, (tk_ref)(waiter - 1)) : NULL;
    if (task && tk_record_live(&task->node.record) && task->node.state == TK_STATE_ACTIVE &&
        tk_is_script_task(task)) {
        tk_close_entity_wait(task, result);
    }
}

static void resume_event_wait(tk_host_call *call, uint32_t *state) {
    tk_world *world = tk_host_world(call);
    bool for_hit = waits_for_hit(call);
    if (tk_host_woken(call)) {
        tk_entity_wait_result result = {0};
        tk_close_script_entity_wait(world, state[WORD_WAITER], &result);
        if (tk_host_tag(call) == TK_FORM_CONTACT) {
            note_contact(call, entity_of_wait(state), &result.hit);
        }
        if (for_hit) {
            tk_return_entity(call, result.hit.other);
        } else if (tk_host_tag(call) == TK_FORM_GRAZE) {
            tk_return_long(call, (int32_t)result.hit.count);
        }
        return;
    }
    tk_task_record *task = tk_host_suspend(call);
    state[WORD_WAITER] = tk_visit_task_id(world, task);
    if (task && for_hit) {
        tk_begin_await_hit(task, entity_of_wait(state), state[WORD_KINDS]);
    } else if (task && tk_host_tag(call) == TK_FORM_GRAZE) {
        tk_begin_hit_watch(task, entity_of_wait(state), TK_WATCH_GRAZES, NULL, "Graze");
    } else if (task && tk_host_tag(call) == TK_FORM_POWER) {
        tk_begin_await_power(task, entity_of_wait(state), (int32_t)state[WORD_POWER]);
    } else if (task) {
        tk_begin_await_animation(task, entity_of_wait(state));
    }
}

static void cancel_event_wait(tk_host_call *call, uint32_t *state) {
    tk_close_script_entity_wait(tk_host_world(call), state[WORD_WAITER], NULL);
}

const tk_host_wait tk_entity_event_wait = {begin_event_wait, resume_event_wait, cancel_event_wait};

static void resume_script_linger(tk_host_call *call, uint32_t *state) {
    (void)state;
    tk_task_record *task = tk_host_suspend(call);
    if (task) {
        tk_begin_linger(task);
    }
}

const tk_host_wait tk_linger_wait = {NULL, resume_script_linger, NULL};
