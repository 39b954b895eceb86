#include "core/state/heap.h"
#include "core/world/group.h"
#include "stage.h"

#define DEFAULT_WALKING_SPEED TK_FIXED(60)
#define FIXED_PER_SUBPIXEL (TK_FIXED_ONE / TK_SUBPIXELS)

/* A slot that has used up its generations is retired, or an old handle could match again. */
#define RETIRED_ACTOR 0xFFFFFFFEU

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

/* The lowest free slot, so that there is no free list to save. False after a refusal. */
static bool find_actor_slot(tk_world *world, tk_stage *stage, uint32_t *slot, const char *call) {
    for (*slot = 0; *slot < stage->actor_slots; ++*slot) {
        uint32_t generation = tk_actor_in_slot(world, *slot)->generation;
        if (!(generation & 1) && generation != RETIRED_ACTOR) {
            return true;
        }
    }
    size_t slots = (size_t)stage->actor_slots + stage->actor_slots / 2 + 2;
    tk_actor_record *grown = tk_heap_require(world, slots * sizeof *grown, call);
    if (!grown) {
        return false;
    }
    if (stage->actors) {
        tk_copy(grown, tk_at(world, stage->actors), stage->actor_slots * sizeof *grown);
        tk_heap_give(world, tk_at(world, stage->actors));
    }
    stage->actors = tk_ref_of(world, grown);
    stage->actor_slots = (tk_ref)slots;
    return true;
}

static bool require_facing(const tk_world *world, tk_facing facing, const char *call) {
    bool valid = (unsigned)facing <= TK_FACING_RIGHT;
    if (!valid) {
        tk_refuse(world, TK_E_FACING, call, (int)facing);
    }
    return valid;
}

tk_actor tk_actor_create(tk_world *world, const tk_actor_def *def) {
    static const char call[] = "tk_actor_create";
    if (!def) {
        tk_refuse(world, TK_E_NULL, call, "def");
        return (tk_actor){0};
    }
    if (def->speed < 0) {
        tk_refuse(world, TK_E_ACTOR_SPEED, call);
        return (tk_actor){0};
    }
    const char *name = def->name ? def->name : "";
    size_t name_size = tk_require_text(world, name, "name", call);
    if (!name_size || !tk_require_spot(world, def->spot, call) ||
        !require_facing(world, def->facing, call)) {
        return (tk_actor){0};
    }
    tk_ref group = tk_choose_group(world, def->group, def->persistent, NULL, call);
    tk_stage *stage = group ? tk_require_stage(world, call) : NULL;
    uint32_t slot = 0;
    char *copy = stage && find_actor_slot(world, stage, &slot, call)
                     ? tk_heap_require(world, name_size, call)
                     : NULL;
    if (!copy) {
        return (tk_actor){0};
    }
    tk_copy(copy, name, name_size);
    tk_actor_record *actor = tk_actor_in_slot(world, slot);
    *actor = (tk_actor_record){.generation = actor->generation + 1,
                               .point = tk_subpixel_of(def->spot.x, def->spot.y),
                               .speed = def->speed ? def->speed : DEFAULT_WALKING_SPEED,
                               .costume = def->costume,
                               .group = group,
                               .name = tk_ref_of(world, copy),
                               .facing = (uint8_t)def->facing,
                               .hidden = def->hidden};
    return (tk_actor){slot, actor->generation};
}

void tk_actor_remove(tk_world *world, tk_actor actor) {
    tk_actor_record *record = tk_find_actor(world, actor);
    if (record) {
        tk_stage_action_abort(world, record->walk, TK_STAGE_REMOVED);
        tk_stage_action_abort(world, record->line, TK_STAGE_REMOVED);
        tk_heap_give(world, tk_at(world, record->name));
        record->generation++;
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

static const tk_line_record *line_of_actor(const tk_world *world, const tk_actor_record *actor) {
    return actor->line ? tk_at(world, actor->line) : NULL;
}

tk_actor_info tk_actor_get(const tk_world *world, tk_actor actor) {
    const tk_actor_record *record = tk_find_actor(world, actor);
    if (!record) {
        return (tk_actor_info){.name = ""};
    }
    tk_pose pose = tk_pose_of(world, record);
    const tk_line_record *line = line_of_actor(world, record);
    return (tk_actor_info){.name = tk_at(world, record->name),
                           .spot = tk_spot_of(pose.point),
                           .x = pose.point.x * FIXED_PER_SUBPIXEL,
                           .y = pose.point.y * FIXED_PER_SUBPIXEL,
                           .speed = record->speed,
                           .facing = pose.facing,
                           .costume = record->costume,
                           .hidden = record->hidden,
                           .group = tk_group_handle(world, record->group),
                           .walking = record->walk != 0,
                           .walked = pose.covered / TK_SUBPIXELS,
                           .line = line ? line->text : NULL};
}

tk_status tk_actor_place(tk_world *world, tk_actor actor, tk_spot spot) {
    if (!tk_require_spot(world, spot, "tk_actor_place")) {
        return TK_ERR_ARGUMENT;
    }
    tk_actor_record *record = tk_find_actor(world, actor);
    if (record) {
        tk_stage_action_abort(world, record->walk, TK_STAGE_STOPPED);
        record->point = tk_subpixel_of(spot.x, spot.y);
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
    }
}

tk_facing tk_facing_toward(tk_subpixel from, tk_subpixel to, tk_facing otherwise) {
    int32_t across = from.x < to.x ? to.x - from.x : from.x - to.x;
    int32_t along = from.y < to.y ? to.y - from.y : from.y - to.y;
    if (along > across) {
        return to.y < from.y ? TK_FACING_UP : TK_FACING_DOWN;
    }
    if (across) {
        return to.x < from.x ? TK_FACING_LEFT : TK_FACING_RIGHT;
    }
    return otherwise;
}

/* Null unless it is there and standing still. */
static tk_actor_record *find_standing_actor(const tk_world *world, tk_actor actor) {
    tk_actor_record *record = tk_find_actor(world, actor);
    return record && !record->walk ? record : NULL;
}

static void turn_actor_to(tk_world *world, tk_actor actor, tk_subpixel point) {
    tk_actor_record *record = find_standing_actor(world, actor);
    if (record) {
        record->facing = (uint8_t)tk_facing_toward(record->point, point, (tk_facing)record->facing);
    }
}

tk_status tk_actor_face(tk_world *world, tk_actor actor, tk_facing facing) {
    if (!require_facing(world, facing, "tk_actor_face")) {
        return TK_ERR_ARGUMENT;
    }
    tk_actor_record *record = find_standing_actor(world, actor);
    if (record) {
        record->facing = (uint8_t)facing;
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

void tk_visit_actor(const tk_world *world, tk_actor actor, tk_state_visitor *out) {
    const tk_actor_record *record = tk_find_actor(world, actor);
    const tk_line_record *line = line_of_actor(world, record);
    const char *name = tk_at(world, record->name);
    tk_visit_object(out, "actor", actor.slot, name);
    tk_visit_field(out, "generation", actor.generation);
    (void)tk_visit_text(out, "name", name);
    tk_visit_field(out, "group", tk_visit_group_id(world, record->group));
    tk_visit_field(out, "x", (uint32_t)record->point.x);
    tk_visit_field(out, "y", (uint32_t)record->point.y);
    tk_visit_field(out, "speed", (uint32_t)record->speed);
    tk_visit_field(out, "facing", record->facing);
    tk_visit_field(out, "costume", (uint32_t)record->costume);
    tk_visit_field(out, "hidden", record->hidden);
    if (record->walk) {
        tk_visit_walk(world, tk_at(world, record->walk), out);
    }
    if (line) {
        tk_visit_stage_action(world, &line->action, out);
        (void)tk_visit_text(out, "line", line->text);
    }
}
