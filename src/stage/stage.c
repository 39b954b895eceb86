/* Creates the stage's state, and gives the core its hooks. The sweep removes the choices, actors
 * and walkboxes of groups that are ending. */
#include "stage_state.h"

#include "core/state/heap.h"
#include "core/state/rules.h"

/* Enough for the tags and the rounding of two more blocks. */
#define BLOCKS_OVERHEAD (4 * (TK_ALIGN + sizeof(tk_link)))

static bool stage_group_is_ending(const tk_world *world, tk_ref group) {
    return ((const tk_group_record *)tk_at(world, group))->ending;
}

static void sweep_choices(tk_world *world) {
    for (tk_link *link = tk_list_first(world, tk_stage_of(world)->choices); link;) {
        tk_stage_action *action = &tk_choice_of_link(link)->action;
        link = tk_list_next(world, link);
        if (tk_action_group(world, &action->base)->ending) {
            tk_stage_action_abort(world, tk_ref_of(world, action), TK_STAGE_STOPPED);
        }
    }
}

static void sweep_stage(tk_world *world) {
    sweep_choices(world);
    for (tk_actor actor = {0}; !TK_IS_NONE(actor = tk_actor_next(world, actor));) {
        if (stage_group_is_ending(world, tk_find_actor(world, actor)->group)) {
            tk_actor_remove(world, actor);
        }
    }
    for (size_t depth = 0; depth < world->live.scene_depth; depth++) {
        if (stage_group_is_ending(world, world->scenes[depth].group)) {
            tk_free_walkboxes(world, &tk_stage_of(world)->walkboxes[depth]);
        }
    }
}

static void step_stage(tk_world *world) {
    tk_update_skip(world);
    const tk_stage *stage = tk_stage_of(world);
    for (uint32_t slot = 0; stage->on_actor_change && slot < stage->actor_slots; slot++) {
        const tk_actor_record *actor = tk_actor_in_slot(world, slot);
        if (actor->generation & 1) {
            tk_actor_changed(world, actor, TK_ACTOR_MOVED);
        }
    }
}

static const tk_layer stage_layer = {.step = step_stage,
                                     .sweep = sweep_stage,
                                     .visit = tk_visit_stage,
                                     .groups_changed = tk_update_skip,
                                     TK_VALIDATE_WITH(tk_validate_stage)};

static size_t size_of_stage(const tk_world *world) {
    return sizeof(tk_stage) + world->max_scenes * sizeof(tk_list);
}

tk_stage *tk_require_stage(tk_world *world, const char *call) {
    tk_stage *stage = tk_stage_of(world);
    if (stage) {
        return stage;
    }
    stage = tk_heap_require(world, size_of_stage(world), call);
    if (stage) {
        stage->line_base = TK_SEC(1);
        stage->line_per_character = TK_MS(50);
        world->live.layers[TK_LAYER_STAGE] = (tk_layer_slot){&stage_layer, stage};
    }
    return stage;
}

bool tk_require_stage_room(tk_world *world, size_t size, const char *call) {
    size += BLOCKS_OVERHEAD;
    bool fits = !tk_has_rule(world, TK_RULE_WHOLE_REFUSALS) || tk_heap_fits(world, size);
    if (!fits) {
        tk_refuse(world, TK_E_HEAP_FULL, call, size);
    }
    return fits;
}

tk_stage *tk_require_stage_with(tk_world *world, size_t size, const char *call) {
    bool fits =
        tk_stage_of(world) || tk_require_stage_room(world, size_of_stage(world) + size, call);
    return fits ? tk_require_stage(world, call) : NULL;
}
