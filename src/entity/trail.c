/* Writes entities' trails, and empties them. */
#include "trail.h"

#include "attach.h"
#include "core/state/host_stack_call.h"
#include "shape.h"

tk_moment tk_next_turn(tk_moment moment, bool jump) {
    tk_moment next = moment + ((moment & 1) == jump ? 1 : 2);
    return (next ^ moment) > TK_MOMENT_TURN ? next - 2 : next;
}

static tk_knot *new_knot(tk_world *world, tk_entity_record *entity) {
    tk_live *live = &world->live;
    if (live->knot_count == world->max_knots) {
        return NULL;
    }
    tk_ref number = ++live->knot_count;
    tk_knot *knot = tk_knot_at(world, number);
    if (!entity) {
        knot->next = tk_entity_layer_of(world)->clock_changes;
        tk_entity_layer_of(world)->clock_changes = number;
        return knot;
    }
    knot->next = number;
    if (entity->trail) {
        tk_knot *last = tk_knot_at(world, entity->trail);
        knot->next = last->next;
        last->next = number;
    }
    entity->trail = number;
    knot->owner = tk_ref_of(world, entity);
    return knot;
}

bool tk_trail_add(tk_world *world, const tk_knot *knot) {
    tk_knot *copy = new_knot(world, knot->marks & TK_KNOT_CLOCK ? NULL : tk_at(world, knot->owner));
    if (copy) {
        tk_ref next = copy->next;
        *copy = *knot;
        copy->next = next;
    }
    return copy != NULL;
}

void tk_trail_drop(const tk_world *world, tk_entity_record *entity) {
    for (tk_ref number = entity->trail; number;) {
        tk_knot *knot = tk_knot_at(world, number);
        knot->marks |= TK_KNOT_DROPPED;
        number = knot->next == entity->trail ? 0 : knot->next;
    }
    entity->trail = 0;
}

/* A fast group may be between two of the ticks that it has in one jiffy. */
static tk_moment present_moment(const tk_world *world, const tk_group_record *group) {
    tk_moment moment = tk_trail_span(world) * TK_MOMENT_JIFFY;
    if (TK_UNLIKELY(group->extra_ticks) && moment) {
        uint16_t rest = 0;
        uint16_t ticks = (uint16_t)(group->speed_whole + (group->phase < group->speed_part));
        uint32_t left = group->extra_ticks < ticks
                            ? tk_divide16((uint32_t)group->extra_ticks << 8, ticks, &rest)
                            : 0xFF;
        moment -= (left ? left : 1) << 8;
    }
    return moment;
}

static tk_moment moment_of_change(const tk_world *world, const tk_entity_record *entity,
                                  tk_change change) {
    const tk_group_record *group = tk_at(world, entity->group);
    if (!world->in_run_list || change == TK_CHANGE_NOW || entity->body.time == group->now) {
        return present_moment(world, group);
    }
    uint16_t jiffy = 0;
    while (jiffy < tk_trail_span(world) &&
           (int32_t)(tk_tick_at(world, group, jiffy) - entity->body.time) < 0) {
        jiffy++;
    }
    return jiffy * TK_MOMENT_JIFFY;
}

TK_INLINE void copy_facing(const tk_track *track, tk_knot *knot) {
    if (TK_UNLIKELY(knot->collider.flags & TK_IS_CAPSULE)) {
        knot->collider.round.facing = tk_geometry_of(track->world)->track_facing(track);
    }
}

/* Once half the room is used, straight flight gets knots only at its ends, and so is rounded in
 * between. With no room, the knots that are missing become one straight line. */
static void write_knots(tk_world *world, tk_entity_record *entity, tk_moment until) {
    tk_track track;
    tk_track_resume(&track, world, entity, until);
    track.coarse = world->live.knot_count > world->max_knots / 2;
    if (entity->trail) {
        copy_facing(&track, tk_knot_at(world, entity->trail)); /* it will not be the last */
    }
    for (bool more = !entity->trail || tk_track_next(&track); more; more = tk_track_next(&track)) {
        tk_knot *knot = new_knot(world, entity);
        if (!knot) {
            return;
        }
        knot->moment = track.moment;
        knot->at = track.at;
        knot->collider = *track.collider;
        knot->marks = track.marks;
        copy_facing(&track, knot);
    }
}

static void write_trail(tk_world *world, tk_entity_record *entity, tk_moment until,
                        tk_change change) {
    bool settling = tk_entity_layer_of(world)->settling != TK_NOT_SETTLING;
    /* Moves that are made at one time add up to a single move, until a jump. */
    if (!entity->trail || tk_knot_at(world, entity->trail)->moment < until ||
        change == TK_CHANGE_JUMP || settling) {
        write_knots(world, entity, until);
    }
    if (entity->trail) {
        tk_knot_at(world, entity->trail)->marks |= settling             ? TK_KNOT_FINAL
                                                   : world->in_run_list ? TK_KNOT_GLIDES
                                                                        : 0;
    }
    tk_mark_dirty(entity);
}

/* Following a track takes more stack than a task may have, so it is done on the host's. */
typedef struct trail_job {
    tk_entity_record *entity;
    tk_moment moment;
    tk_change change;
} trail_job;

static void write_tree(tk_world *world, void *argument) {
    const trail_job *job = argument;
    tk_entity_record *root = job->entity;
    for (tk_entity_record *each = root; each; each = tk_next_descendant(world, root, each)) {
        if (each->trail || tk_is_solid(each)) {
            write_trail(world, each, job->moment, job->change);
        }
    }
}

TK_NOT_INLINE void tk_trail_write_any(tk_world *world, tk_entity_record *root, tk_change change) {
    if ((!root->children && !root->trail && !tk_is_solid(root)) ||
        tk_entity_layer_of(world)->settling == TK_SETTLING_LAST_BATCH) {
        return;
    }
    tk_moment until = moment_of_change(world, root, change);
    if (!until && !(world->in_run_list && tk_settles_on_period(world)) &&
        !tk_entity_layer_of(world)->settling) {
        return;
    }
    tk_on_host_stack(world, write_tree, &(trail_job){root, until, change});
}

/* A jump straight after another takes its place, so a state that lasts no time makes no contact. */
static tk_knot *knot_for_jump(tk_world *world, tk_entity_record *entity) {
    tk_moment moment = moment_of_change(world, entity, TK_CHANGE_JUMP);
    if (entity->trail) {
        tk_knot *last = tk_knot_at(world, entity->trail);
        if (last->moment >= moment || !(last->marks & TK_KNOT_ABSENT)) {
            moment = last->moment;
        }
        if (moment == last->moment && tk_is_jump(moment)) {
            last->marks &= TK_KNOT_FRESH;
            return last;
        }
    } else if (!moment || !tk_is_solid(entity)) {
        return NULL;
    }
    tk_knot *knot = new_knot(world, entity);
    if (knot) {
        knot->moment = tk_next_turn(moment, true);
        knot->marks = 0;
    } else {
        tk_trail_drop(world, entity); /* or it would be swept across the jump */
    }
    return knot;
}

static void place_last_knot(tk_world *world, void *argument) {
    const tk_entity_record *entity = argument;
    tk_knot *knot = tk_knot_at(world, entity->trail);
    knot->at = tk_position_at(world, entity, knot->moment);
}

/* Whether `current`, which a jump has just set, is where its motion puts it. */
static bool stays_where_put(const tk_world *world, const tk_entity_record *entity) {
    return !(entity->body.mode & TK_BODY_DRIVEN) && !(entity->flags & TK_FLAG_CONFINED) &&
           !(entity->sibling.home && world->in_run_list);
}

TK_NOT_INLINE void tk_trail_jump_any(tk_world *world, tk_entity_record *entity, tk_jump jump) {
    if ((!entity->trail && !tk_is_solid(entity)) || tk_entity_layer_of(world)->settling) {
        return;
    }
    const tk_knot *last = entity->trail ? tk_knot_at(world, entity->trail) : NULL;
    bool in_place = jump != TK_JUMP_MOVED && last && !(last->marks & TK_KNOT_ABSENT);
    tk_knot *knot = knot_for_jump(world, entity);
    if (!knot) {
        return;
    }
    if (in_place) {
        knot->at = last->at;
    } else if (jump == TK_JUMP_MOVED && stays_where_put(world, entity)) {
        knot->at = (tk_vec){entity->current.x, entity->current.y};
    } else {
        tk_on_host_stack(world, place_last_knot, entity);
    }
    tk_collider_of(entity, &knot->collider);
    if (TK_UNLIKELY(entity->flags & TK_IS_CAPSULE)) {
        tk_geometry_of(world)->note_facing(world, entity, knot);
    }
    knot->marks |= (jump != TK_JUMP_CHANGED ? TK_KNOT_FRESH : 0) |
                   (tk_is_solid(entity) ? 0 : TK_KNOT_ABSENT) |
                   (world->in_run_list ? TK_KNOT_GLIDES : 0);
    tk_mark_dirty(entity);
}

void tk_trail_note_clock(tk_world *world, const tk_group_record *group) {
    bool wanted = tk_trail_span(world) && tk_follows_tracks(world);
    tk_knot *knot = wanted ? new_knot(world, NULL) : NULL;
    if (knot) {
        knot->moment = tk_trail_span(world) * TK_MOMENT_JIFFY;
        knot->marks = TK_KNOT_CLOCK;
        knot->owner = tk_ref_of(world, group);
        knot->clock_now = tk_read_clock(group, knot->clock_speed);
    }
}

void tk_trails_clear(tk_world *world) {
    for (; world->live.knot_count; world->live.knot_count--) {
        const tk_knot *knot = tk_knot_at(world, world->live.knot_count);
        tk_entity_record *entity = tk_at(world, knot->owner);
        if (!(knot->marks & TK_KNOT_CLOCK) && entity->trail) {
            entity->trail = 0;
            if (!tk_is_solid(entity)) {
                entity->state &= (uint8_t)~TK_IS_COLLIDABLE;
            }
        }
    }
    tk_entity_layer_of(world)->clock_changes = 0;
}
