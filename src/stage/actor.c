/* Finds and removes actors, and reads and sets their properties. */
#include "core/state/heap.h"
#include "core/world/group.h"
#include "stage_state.h"

static uint32_t actor_slots(const tk_world *world) {
    return tk_stage_of(world) ? tk_stage_of(world)->actor_slots : 0;
}

tk_actor_record *tk_find_actor(const tk_world *world, tk_actor actor) {
    if (actor.slot >= actor_slots(world) || !(actor.generation & 1)) {
        return NULL;
    }
    tk_actor_record *record = tk_actor_in_slot(world, actor.slot);
    return record->generation == actor.generation ? record : NULL;
}

tk_start_result tk_check_actor(const tk_world *world, tk_actor actor, const char *call) {
    if (TK_IS_NONE(actor)) {
        tk_refuse(world, TK_E_NO_ACTOR, call);
        return TK_START_REFUSED;
    }
    return tk_find_actor(world, actor) ? TK_START_OK : TK_STAGE_REMOVED;
}

void tk_actor_remove(tk_world *world, tk_actor actor) {
    tk_actor_record *record = tk_find_actor(world, actor);
    if (record) {
        tk_stage_action_abort(world, record->walk, TK_STAGE_REMOVED);
        tk_stage_action_abort(world, record->line, TK_STAGE_REMOVED);
        tk_actor_changed(world, record, TK_ACTOR_REMOVED);
        tk_heap_give(world, tk_at(world, record->name));
        record->generation++;
        tk_stage *stage = tk_stage_of(world);
        if (actor.slot < stage->first_free_actor) {
            stage->first_free_actor = (tk_ref)actor.slot;
        }
    }
}

bool tk_actor_alive(const tk_world *world, tk_actor actor) {
    return tk_find_actor(world, actor) != NULL;
}

tk_actor tk_actor_next(const tk_world *world, tk_actor after) {
    for (uint32_t slot = TK_IS_NONE(after) ? 0 : after.slot + 1; slot < actor_slots(world);
         slot++) {
        uint32_t generation = tk_actor_in_slot(world, slot)->generation;
        if (generation & 1) {
            return (tk_actor){slot, generation};
        }
    }
    return (tk_actor){0};
}

/* Beside a slanted wall the nearest pixel may be off the floor, so a neighbour stands in for it. */
static tk_spot spot_on_floor(const tk_world *world, const tk_actor_record *actor,
                             tk_subpixel point) {
    tk_spot spot = tk_spot_of(point);
    tk_subpixel pixel = tk_subpixel_of(spot.x, spot.y);
    tk_list walkboxes = tk_walkboxes_under(world, actor);
    if (tk_same_subpixel(pixel, point) || !tk_has_rule(world, TK_RULE_STEADY_WALKS) ||
        tk_walkbox_under(world, walkboxes, pixel)) {
        return spot;
    }
    TK_EACH_LINK (link, world, walkboxes) {
        const tk_walkbox *box = tk_walkbox_of_link(link);
        if (tk_walkbox_contains(box, point)) {
            pixel = tk_walkbox_nearest_pixel(box, point, 2 * TK_SUBPIXELS);
            if (!tk_same_subpixel(pixel, point)) {
                return tk_spot_of(pixel);
            }
        }
    }
    return spot;
}

tk_actor_info tk_actor_get(const tk_world *world, tk_actor actor) {
    const tk_actor_record *record = tk_find_actor(world, actor);
    if (!record) {
        return (tk_actor_info){.name = ""};
    }
    tk_pose pose = tk_pose_of(world, record);
    const tk_line_record *line = record->line ? tk_at(world, record->line) : NULL;
    return (tk_actor_info){.name = tk_at(world, record->name),
                           .spot = spot_on_floor(world, record, pose.point),
                           .x = pose.point.x * TK_FIXED_PER_SUBPIXEL,
                           .y = pose.point.y * TK_FIXED_PER_SUBPIXEL,
                           .speed = record->speed,
                           .facing = pose.facing,
                           .costume = record->costume,
                           .hidden = record->hidden,
                           .group = tk_group_handle(world, record->group),
                           .walking = record->walk != 0,
                           .walked = pose.covered / TK_SUBPIXELS,
                           .line = line ? tk_shown_text(line->text) : NULL};
}

tk_status tk_actor_place(tk_world *world, tk_actor actor, tk_spot spot) {
    if (!tk_require_spot(world, spot, "tk_actor_place")) {
        return TK_ERR_ARGUMENT;
    }
    tk_actor_record *record = tk_find_actor(world, actor);
    if (record) {
        tk_stage_action_abort(world, record->walk, TK_STAGE_STOPPED);
        record->point = tk_subpixel_of(spot.x, spot.y);
        tk_actor_changed(world, record, TK_ACTOR_PLACED);
    }
    return TK_OK;
}

void tk_actor_set_costume(tk_world *world, tk_actor actor, int32_t costume) {
    tk_actor_record *record = tk_find_actor(world, actor);
    if (record) {
        record->costume = costume;
    }
}

void tk_actor_set_hidden(tk_world *world, tk_actor actor, bool hidden) {
    tk_actor_record *record = tk_find_actor(world, actor);
    if (record) {
        record->hidden = hidden;
        tk_actor_changed(world, record, TK_ACTOR_SHOWN_OR_HIDDEN);
    }
}

/* Null unless the actor exists and is not walking. */
static tk_actor_record *find_standing_actor(const tk_world *world, tk_actor actor) {
    tk_actor_record *record = tk_find_actor(world, actor);
    return record && !record->walk ? record : NULL;
}

static void turn_actor_to(tk_world *world, tk_actor actor, tk_subpixel point) {
    tk_actor_record *record = find_standing_actor(world, actor);
    if (record) {
        record->facing = (uint8_t)tk_facing_toward(record->point, point, (tk_facing)record->facing);
        tk_actor_changed(world, record, TK_ACTOR_MOVED);
    }
}

tk_status tk_actor_face(tk_world *world, tk_actor actor, tk_facing facing) {
    if (!tk_require_facing(world, facing, "tk_actor_face")) {
        return TK_ERR_ARGUMENT;
    }
    tk_actor_record *record = find_standing_actor(world, actor);
    if (record) {
        record->facing = (uint8_t)facing;
        tk_actor_changed(world, record, TK_ACTOR_MOVED);
    }
    return TK_OK;
}

tk_status tk_actor_face_spot(tk_world *world, tk_actor actor, tk_spot spot) {
    if (!tk_require_spot(world, spot, "tk_actor_face_spot")) {
        return TK_ERR_ARGUMENT;
    }
    turn_actor_to(world, actor, tk_subpixel_of(spot.x, spot.y));
    return TK_OK;
}

void tk_actor_face_actor(tk_world *world, tk_actor actor, tk_actor other) {
    const tk_actor_record *target = tk_find_actor(world, other);
    if (target) {
        turn_actor_to(world, actor, tk_pose_of(world, target).point);
    }
}

const char *tk_facing_name(tk_facing facing) {
    static const char *const names[] = {"down", "left", "up", "right"};
    return (size_t)facing < sizeof names / sizeof *names ? names[facing] : "an unknown facing";
}
