/* Creates an actor, and grows the table of actors when it is full. */
#include "core/state/heap.h"
#include "core/world/group.h"
#include "stage_state.h"

#define DEFAULT_WALKING_SPEED TK_FIXED(60)

/* Picks the lowest free slot, so that there is no free list to save. False after a refusal. */
static bool find_actor_slot(tk_world *world, tk_stage *stage, uint32_t *slot, size_t name_size,
                            const char *call) {
    for (*slot = stage->first_free_actor; *slot < stage->actor_slots; ++*slot) {
        uint32_t generation = tk_actor_in_slot(world, *slot)->generation;
        if (!(generation & 1) && generation != TK_RETIRED_ACTOR) {
            return true;
        }
    }
    size_t slots = (size_t)stage->actor_slots + stage->actor_slots / 2 + 2;
    tk_actor_record *grown =
        !stage->actors || tk_require_stage_room(world, slots * sizeof *grown + name_size, call)
            ? tk_heap_require(world, slots * sizeof *grown, call)
            : NULL;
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
        !tk_require_facing(world, def->facing, call)) {
        return (tk_actor){0};
    }
    tk_ref group = tk_choose_group(world, def->group, def->persistent, NULL, call);
    tk_stage *stage =
        group ? tk_require_stage_with(world, 2 * sizeof(tk_actor_record) + name_size, call) : NULL;
    uint32_t slot = 0;
    char *copy = stage && find_actor_slot(world, stage, &slot, name_size, call)
                     ? tk_heap_require(world, name_size, call)
                     : NULL;
    if (!copy) {
        return (tk_actor){0};
    }
    tk_copy(copy, name, name_size);
    stage->first_free_actor = (tk_ref)(slot + 1);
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
