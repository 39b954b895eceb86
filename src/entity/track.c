/* Works out where an entity was at each jiffy since the last settling. */
#include "track.h"

#include "body.h"
#include "shape.h"

enum { SPEED_WHOLE, SPEED_PART, SPEED_DEN, SPEED_PHASE };

tk_time tk_read_clock(const tk_group_record *group, uint16_t speed[4]) {
    speed[SPEED_WHOLE] = group->running ? group->speed_whole : 0;
    speed[SPEED_PART] = group->running ? group->speed_part : 0;
    speed[SPEED_DEN] = group->speed_den;
    speed[SPEED_PHASE] = group->phase;
    return group->now + group->extra_ticks;
}

/* Runs backward from the first change of the clock after that jiffy, or else from the present. */
static TK_NOT_INLINE tk_time tick_at_any_speed(const tk_world *world, const tk_group_record *group,
                                               uint16_t jiffy) {
    uint16_t present[4];
    const uint16_t *speed = present;
    tk_time now = tk_read_clock(group, present);
    uint16_t back = (uint16_t)(tk_trail_span(world) - jiffy);
    for (tk_ref number = tk_entity_layer_of(world)->clock_changes; number;) {
        const tk_knot *change = tk_knot_at(world, number);
        number = change->moment >> 16 > jiffy ? change->next : 0;
        if (change->moment >> 16 > jiffy && change->owner == tk_ref_of(world, group)) {
            now = change->clock_now;
            speed = change->clock_speed;
            back = (uint16_t)((change->moment >> 16) - jiffy);
        }
    }
    uint16_t rest = 0;
    uint32_t parts = tk_mul16(back, speed[SPEED_PART]) + speed[SPEED_DEN] - 1 - speed[SPEED_PHASE];
    return now - tk_mul16(back, speed[SPEED_WHOLE]) - tk_divide16(parts, speed[SPEED_DEN], &rest);
}

tk_time tk_tick_at(const tk_world *world, const tk_group_record *group, uint16_t jiffy) {
    if (group->speed_whole == 1 && !(group->speed_part | group->extra_ticks) && group->running &&
        !tk_entity_layer_of(world)->clock_changes) {
        return group->now - (uint16_t)(tk_trail_span(world) - jiffy);
    }
    return tick_at_any_speed(world, group, jiffy);
}

tk_vec tk_position_at(const tk_world *world, const tk_entity_record *entity, tk_moment moment) {
    uint16_t jiffy = tk_jiffy_of_moment(moment);
    bool present = jiffy >= tk_trail_span(world);
    tk_vec sum = {0, 0};
    do {
        const tk_group_record *group = tk_at(world, entity->group);
        if (entity->body.mode || (entity->flags & TK_FLAG_CONFINED)) {
            tk_add_offset_at(world, entity, present ? group->now : tk_tick_at(world, group, jiffy),
                             &sum);
        } else {
            sum.x = tk_wrap_add(sum.x, entity->body.x.at.whole);
            sum.y = tk_wrap_add(sum.y, entity->body.y.at.whole);
        }
        entity = tk_entity_parent_of(world, entity);
    } while (entity);
    return sum;
}

static void reach_knot(tk_track *track, tk_ref number) {
    const tk_knot *knot = tk_knot_at(track->world, number);
    track->knot = number;
    track->moment = knot->moment;
    track->at = knot->at;
    track->collider = &knot->collider;
    track->marks = knot->marks;
}

/* While settling, the step has already moved `current` on, and has aged the state's bits. */
static void reach_last_settling(tk_track *track) {
    const tk_entity_record *entity = track->entity;
    bool settling = tk_entity_layer_of(track->world)->settling != TK_NOT_SETTLING;
    const tk_position3 *start = settling ? &entity->previous : &entity->current;
    bool fresh = (entity->state & (settling ? TK_CONTACTS_WERE_RESET : TK_CONTACTS_RESET)) != 0;
    track->knot = 0;
    track->moment = fresh ? 2 : 0;
    track->at.x = start->x;
    track->at.y = start->y;
    track->collider = &track->present_collider;
    track->marks = (uint8_t)((fresh ? TK_KNOT_FRESH : 0) |
                             (tk_settles_on_period(track->world) ? 0 : TK_KNOT_GLIDES));
    tk_collider_of(entity, &track->present_collider);
}

void tk_track_resume(tk_track *track, const tk_world *world, const tk_entity_record *entity,
                     tk_moment until) {
    track->world = world;
    track->entity = entity;
    track->until = until;
    track->past_trail = track->coarse = false;
    track->lag.x = track->lag.y = 0;
    if (entity->trail) {
        reach_knot(track, entity->trail);
    } else {
        reach_last_settling(track);
    }
}

void tk_track_begin(tk_track *track, const tk_world *world, const tk_entity_record *entity) {
    tk_track_resume(track, world, entity, tk_trail_span(world) * TK_MOMENT_JIFFY);
    if (entity->trail) {
        reach_knot(track, tk_knot_at(world, entity->trail)->next);
    }
}

/* Whether its body may disagree with the knot that it has reached, as when its position was set. */
static bool may_be_displaced(const tk_track *track) {
    const tk_entity_record *entity = track->entity;
    if ((track->moment & (TK_MOMENT_JIFFY - 1)) > TK_MOMENT_TURN && track->moment < track->until) {
        return false; /* in a fast group, it gets there by the jiffy's end */
    }
    return entity->body.fast_path == TK_DIRTY || entity->trail || entity->sibling.home ||
           (entity->body.course & TK_COURSE_DISPLACED);
}

/* While settling, the step has already worked out the present position. */
TK_INLINE tk_vec place_at(const tk_track *track, tk_moment moment) {
    const tk_entity_record *entity = track->entity;
    return moment >= track->until && tk_entity_layer_of(track->world)->settling
               ? (tk_vec){entity->current.x, entity->current.y}
               : tk_position_at(track->world, entity, moment);
}

/* Returns whether it moved to where the body is at once. */
static bool rejoin_body(tk_track *track) {
    if (!tk_follows_tracks(track->world) || !may_be_displaced(track)) {
        return false;
    }
    tk_vec body = place_at(track, track->moment);
    if (body.x == track->at.x && body.y == track->at.y) {
        return false;
    }
    if ((track->marks & TK_KNOT_GLIDES) && track->moment < track->until) {
        track->lag = tk_vec_sub(track->at, body);
        track->glide_from = track->moment;
        return false;
    }
    track->at = body;
    return true;
}

/* Returns whether that made a knot, for an instant move or turn. */
static bool leave_trail(tk_track *track) {
    bool turned = TK_UNLIKELY(track->collider->flags & TK_IS_CAPSULE) &&
                  tk_geometry_of(track->world)->has_turned(track);
    track->past_trail = true;
    if (!rejoin_body(track) && !turned) {
        return false;
    }
    track->moment = tk_next_turn(track->moment, false);
    track->marks = 0;
    return true;
}

static bool needs_no_knots_between(const tk_track *track) {
    const tk_entity_record *entity = track->entity;
    unsigned plain = track->coarse && !(track->lag.x | track->lag.y) ? TK_BODY_STEADY : 0;
    return !tk_follows_tracks(track->world) ||
           (!entity->sibling.home && !(entity->body.mode & ~plain));
}

static void reach_moment(tk_track *track, tk_moment moment) {
    track->moment = moment;
    track->marks = 0;
    track->at = place_at(track, moment);
    if ((track->lag.x | track->lag.y) && moment != track->until) {
        tk_fixed left = TK_FIXED_ONE - tk_share_of_way(track->glide_from, moment, track->until);
        track->at = tk_vec_add(track->at, tk_vec_scale(track->lag, left));
    }
}

bool tk_track_next(tk_track *track) {
    if (!track->past_trail) {
        if (track->knot && track->knot != track->entity->trail) {
            reach_knot(track, tk_knot_at(track->world, track->knot)->next);
            return true;
        }
        if (track->marks & (TK_KNOT_ABSENT | TK_KNOT_FINAL)) {
            return false;
        }
        if (leave_trail(track)) {
            return true;
        }
    }
    if (track->moment >= track->until) {
        return false;
    }
    tk_moment next = (track->moment | (TK_MOMENT_JIFFY - 1)) + 1;
    reach_moment(track, next > track->until || needs_no_knots_between(track) ? track->until : next);
    return true;
}

void tk_track_skip(tk_track *track, uint16_t jiffy) {
    TK_ASSERT(!track->entity->trail);
    track->past_trail = true;
    reach_moment(track, jiffy * TK_MOMENT_JIFFY);
}

bool tk_track_has_left_field(const tk_track *track, tk_vec from, bool *entered) {
    const tk_entity_record *entity = track->entity;
    const tk_box *field = &tk_entity_layer_of(track->world)->field;
    bool inside = tk_in_field(entity, tk_pixel(track->at.x), tk_pixel(track->at.y), field);
    *entered |= inside;
    return !inside && !entity->resource.link.home &&
           (*entered || tk_heads_away(entity, from, track->at, field));
}
