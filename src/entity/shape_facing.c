/* Works out which way a capsule faced at each knot of its track. A tween turns it jiffy by jiffy. A
 * facing that is set turns it in an instant, the shorter way round. */
#include "shape.h"
#include "timed_action.h"

static tk_angle facing_at_tick(const tk_world *world, const tk_entity_record *entity,
                               tk_time tick) {
    const tk_entity_action *tween = entity->body.mode & TK_BODY_DRIVEN
                                        ? tk_find_action(world, entity, TK_CHANNEL_FACING)
                                        : NULL;
    if (!tween) {
        return entity->body.facing;
    }
    tk_time start = ((const tk_timed_action *)tween)->start;
    tk_body then;
    then.time = (int32_t)(tick - start) < 0 ? start : tick;
    tween->kind->apply(tween, &then);
    return then.facing;
}

static tk_angle facing_at_moment(const tk_world *world, const tk_entity_record *entity,
                                 tk_moment moment) {
    uint16_t jiffy = tk_jiffy_of_moment(moment);
    const tk_group_record *group = tk_at(world, entity->group);
    return facing_at_tick(world, entity,
                          jiffy >= tk_trail_span(world) ? group->now
                                                        : tk_tick_at(world, group, jiffy));
}

/* A facing that is set as a capsule appears counts from the start, or aiming a new laser would
 * sweep it. So its body has the last word on the knot at which it appeared. */
static bool takes_facing_from_body(const tk_track *track) {
    return track->past_trail || ((!track->knot || track->knot == track->entity->trail) &&
                                 (track->marks & (TK_KNOT_FRESH | TK_KNOT_FINAL)) == TK_KNOT_FRESH);
}

tk_angle tk_track_facing(const tk_track *track) {
    const tk_round *round = &track->collider->round;
    if (!(track->collider->flags & TK_IS_CAPSULE)) {
        return 0;
    }
    if (takes_facing_from_body(track)) {
        return facing_at_moment(track->world, track->entity, track->moment);
    }
    return !track->knot && tk_entity_layer_of(track->world)->settling ? round->previous
                                                                      : round->facing;
}

bool tk_has_turned(const tk_track *track) {
    return tk_track_facing(track) != facing_at_moment(track->world, track->entity, track->moment);
}

void tk_turn_along(tk_mover *mover, const tk_track *track, tk_moment from, tk_moment to) {
    mover->facing = (tk_angle)(mover->facing + mover->turn);
    mover->turn = 0;
    if (track->moment == to || (track->moment > to && !(track->moment & TK_MOMENT_TURN))) {
        int32_t turn = (int16_t)(tk_track_facing(track) - mover->facing);
        if (turn && track->moment != to) {
            turn = turn * tk_share_of_way(from, to, track->moment) / TK_FIXED_ONE;
        }
        mover->turn = (int16_t)turn;
    }
    if (!to || tk_is_jump(to)) {
        mover->facing = (tk_angle)(mover->facing + mover->turn);
        mover->turn = 0;
    }
}

void tk_note_facing(const tk_world *world, const tk_entity_record *entity, tk_knot *knot) {
    knot->collider.round.facing = facing_at_moment(world, entity, knot->moment);
}

void tk_settle_facing(const tk_world *world, tk_entity_record *entity) {
    entity->round.previous = entity->round.facing;
    entity->round.facing = facing_at_tick(world, entity, tk_entity_now(world, entity));
}
