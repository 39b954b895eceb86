/* Moves an entity through a list of points at a set speed, in straight lines or along a spline. */
#include "action_types.h"
#include "body.h"
#include "core/base/duration.h"
#include "timed_action.h"

/* The period of distance / speed seconds. It multiplies bit by bit, to avoid 64-bit arithmetic. */
static tk_period travel_time(uint32_t distance, uint32_t speed) {
    uint32_t seconds = distance / speed;
    uint32_t part = distance % speed;
    tk_period time = {0, 0, speed};
    if (seconds >= TK_MAX_JIFFIES / TK_JIFFIES_PER_SECOND) {
        return (tk_period){TK_MAX_JIFFIES, 0, speed};
    }
    for (unsigned bit = 256; bit; bit >>= 1) {
        time.whole *= 2;
        time.part *= 2;
        for (int pass = 0; pass < 2; pass++) {
            time.part += pass && (TK_JIFFIES_PER_SECOND & bit) ? part : 0;
            if (time.part >= speed) {
                time.part -= speed;
                time.whole++;
            }
        }
    }
    time.whole += seconds * TK_JIFFIES_PER_SECOND;
    return time;
}

/* The tangent at one end of a segment: the mean of the segment and its neighbour, with the
 * neighbour scaled to the same length. So the curve passes each point with no jump in velocity. */
static tk_vec tangent_with(const tk_world *world, tk_vec span, tk_fixed length, tk_vec neighbour) {
    tk_fixed other = tk_has_rule(world, TK_RULE_EVEN_PATHS) ? tk_vec_length(neighbour) : 0;
    if (other) {
        neighbour = tk_vec_scale(neighbour, tk_fixed_div(length, other));
    }
    return tk_vec_scale(tk_vec_add(span, neighbour), TK_FIXED_ONE / 2);
}

/* A cubic Hermite spline, which for evenly spaced points is a Catmull-Rom spline. */
static void fit_curve(const tk_world *world, tk_path_action *path, tk_vec to, tk_fixed length) {
    tk_vec span = tk_vec_sub(to, path->from);
    path->curve[0] = span;
    if (path->smooth) {
        bool last = path->goal + 1 == path->count;
        tk_vec after = !last ? path->points[path->goal + 1] : path->loop ? path->points[0] : to;
        tk_vec out = tangent_with(world, span, length, tk_vec_sub(path->from, path->before));
        tk_vec in = tangent_with(world, span, length, tk_vec_sub(after, to));
        path->curve[0] = out;
        path->curve[2] = tk_vec_sub(tk_vec_add(out, in), tk_vec_add(span, span));
        path->curve[1] = tk_vec_sub(tk_vec_sub(span, out), path->curve[2]);
    }
}

static void begin_path_segment(tk_world *world, tk_path_action *path) {
    TK_ASSERT(path->goal < path->count && path->speed > 0);
    tk_vec to = path->points[path->goal];
    uint32_t distance = (uint32_t)tk_vec_distance(path->from, to);
    tk_period time = travel_time(distance, (uint32_t)path->speed);
    fit_curve(world, path, to, (tk_fixed)distance);
    if (path->turn && distance) {
        tk_entity_of_action(world, &path->timed.action)->body.facing = tk_angle_to(path->from, to);
    }
    tk_timed_action_begin(world, &path->timed, &time);
}

TK_INLINE tk_fixed along_curve(tk_fixed from, tk_fixed a, tk_fixed b, tk_fixed c, uint16_t t) {
    if (b || c) {
        a = tk_wrap_add(a, tk_part_of(tk_wrap_add(b, tk_part_of(c, t)), t));
    }
    return tk_wrap_add(from, tk_part_of(a, t));
}

static void apply_path(const tk_entity_action *action, tk_body *body) {
    const tk_path_action *path = (const tk_path_action *)action;
    const tk_vec *curve = path->curve;
    tk_fixed t = tk_timed_action_progress(&path->timed, body->time);
    tk_vec at = path->points[path->goal];
    if (t < TK_FIXED_ONE) {
        at.x = along_curve(path->from.x, curve[0].x, curve[1].x, curve[2].x, (uint16_t)t);
        at.y = along_curve(path->from.y, curve[0].y, curve[1].y, curve[2].y, (uint16_t)t);
    }
    tk_axis_put(&body->x, at.x);
    tk_axis_put(&body->y, at.y);
}

/* A curve leaves its chord by at most an eighth of its second derivative times the share squared.
 */
static uint32_t stray_of_path(const tk_entity_action *action, uint16_t ticks) {
    const tk_path_action *path = (const tk_path_action *)action;
    if (!path->smooth) {
        return 1;
    }
    uint32_t square = (tk_magnitude(path->curve[1].x) | tk_magnitude(path->curve[1].y)) >> 18;
    uint32_t cube = (tk_magnitude(path->curve[2].x) | tk_magnitude(path->curve[2].y)) >> 18;
    uint16_t share = tk_timed_action_share(&path->timed, ticks);
    uint16_t bend = (uint16_t)(tk_mul16((uint16_t)(square + 3 * cube + 4), share) >> 16);
    return (tk_mul16(bend, share) >> 16) + 2;
}

static void fire_waypoint(tk_world *world, tk_alarm *alarm) {
    tk_path_action *path = (tk_path_action *)alarm;
    bool last = path->goal + 1 == path->count;
    if (last && !path->loop) {
        tk_entity_action_end(world, &path->timed.action, TK_DONE);
        return;
    }
    tk_carry at_point = path->timed.action.base.carry;
    tk_trail_write(world, tk_entity_of_action(world, &path->timed.action), TK_CHANGE_NOW);
    path->before = path->from;
    path->from = path->points[path->goal];
    path->goal = (uint16_t)(last ? 0 : path->goal + 1);
    begin_path_segment(world, path);
    if (last) {
        alarm->node.flags |= TK_ALARM_ENDLESS;
        tk_action_wake(world, &path->timed.action.base, &at_point);
    }
}

static void visit_path(const tk_world *world, const tk_entity_action *action,
                       tk_state_visitor *out) {
    const tk_path_action *path = (const tk_path_action *)action;
    (void)world;
    tk_visit_field(out, "start", path->timed.start);
    tk_visit_field(out, "speed", (uint32_t)path->speed);
    tk_visit_field(out, "fraction of a jiffy", action->base.carry.part);
    tk_visit_field(out, "goal", path->goal);
    tk_visit_field(out, "smooth", path->smooth);
    tk_visit_field(out, "loop", path->loop);
    tk_visit_field(out, "turn", path->turn);
    tk_visit_vec(out, "before", path->before);
    tk_visit_vec(out, "from", path->from);
    for (size_t i = 0; i < path->count; i++) {
        tk_visit_vec(out, "point", path->points[i]);
    }
}

static bool lap_takes_time(const tk_path *def) {
    tk_fixed needed = tk_per_jiffy(def->speed).whole + 1;
    for (size_t i = 1; i < def->count && needed > 0; i++) {
        needed -= tk_vec_distance(def->points[i - 1], def->points[i]);
    }
    return needed <= 0;
}

static const char *path_fault(const tk_path *def) {
    if (!def || !def->points || !def->count) {
        return "a path needs points and their count";
    }
    if (def->speed <= 0) {
        return "a path's speed must be above zero";
    }
    return def->loop && !lap_takes_time(def) ? "a loop must take more than a jiffy" : NULL;
}

static size_t path_size(const tk_path *def) {
    return sizeof(tk_path_action) + def->count * sizeof(tk_vec);
}

const tk_entity_action_kind tk_path_kind = {.name = "path",
                                            .fire = fire_waypoint,
                                            .apply = apply_path,
                                            .stray = stray_of_path,
                                            .stop = tk_timed_action_stop,
                                            .visit = visit_path};

static void launch_path(tk_world *world, tk_path_action *path, tk_entity_record *entity,
                        const tk_path *def) {
    const unsigned channels = TK_CHANNEL_X | TK_CHANNEL_Y;
    const tk_body *body = tk_take_control(world, entity, channels);
    path->before = path->from = (tk_vec){body->x.at.whole, body->y.at.whole};
    for (size_t i = 0; i < def->count; i++) {
        tk_vec point = def->points[i];
        point.x = def->mirrored ? tk_wrap_sub(0, point.x) : point.x;
        path->points[i] = def->relative || def->mirrored ? tk_vec_add(path->from, point) : point;
    }
    path->count = def->count;
    path->speed = def->speed;
    path->smooth = def->smooth;
    path->loop = def->loop;
    path->turn = def->turn;
    path->timed.action.base.carry = tk_callers_carry(world);
    tk_entity_action_start(world, &path->timed.action, &tk_path_kind, entity, channels);
    begin_path_segment(world, path);
}

tk_status tk_path_start(tk_world *world, tk_entity handle, const tk_path *def) {
    static const char call[] = "tk_path_start";
    const char *fault = path_fault(def);
    if (fault) {
        return tk_refuse(world, TK_E_FAULT, call, fault);
    }
    tk_entity_record *entity = tk_find_entity(world, handle);
    tk_path_action *path = entity ? tk_entity_action_take(world, path_size(def)) : NULL;
    if (path) {
        launch_path(world, path, entity, def);
    }
    return entity && !path ? tk_refuse(world, TK_E_HEAP_FULL, call, path_size(def)) : TK_OK;
}

void tk_begin_follow(tk_task_record *task, tk_entity handle, const tk_path *def) {
    static const char call[] = "tk_follow";
    tk_entity_record *entity = tk_wait_find_entity(task, handle, path_fault(def), call);
    tk_path_action *path = entity && def ? tk_wait_take_action(task, path_size(def), call) : NULL;
    if (path) {
        launch_path(task->self->world, path, entity, def);
        tk_wait_for_own_action(task, &path->timed.action, call);
    }
}

bool tk_follow(tk_self *self, tk_entity entity, const tk_path *path) {
    tk_task_record *task = tk_waiter(self, "tk_follow");
    if (!task) {
        return false;
    }
    tk_begin_follow(task, entity, path);
    return tk_finish_entity_wait(task, NULL);
}
