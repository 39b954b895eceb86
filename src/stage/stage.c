/* Plugs the stage into a world. */
#include "stage.h"

#include "core/state/heap.h"

static bool stage_group_is_ending(const tk_world *world, tk_ref group) {
    return ((const tk_group_record *)tk_at(world, group))->ending;
}

static void sweep_stage(tk_world *world) {
    tk_sweep_choices(world);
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

/* An empty stage says nothing, so that a host's skip leaves the hash as it was. */
static void visit_stage(const tk_world *world, tk_state_visitor *out) {
    const tk_stage *stage = tk_stage_of(world);
    for (uint32_t depth = 0; depth < world->live.scene_depth; depth++) {
        tk_visit_walkboxes(world, stage->walkboxes[depth], depth, out);
    }
    for (tk_actor actor = {0}; !TK_IS_NONE(actor = tk_actor_next(world, actor));) {
        tk_visit_actor(world, actor, out);
    }
    tk_visit_choices(world, out);
    tk_visit_tickets(world, out);
    if (stage->pace_set || stage->input) {
        tk_visit_object(out, "stage", 0, NULL);
        tk_visit_field(out, "input", stage->input);
        tk_visit_field(out, "pace of speech", stage->line_base.num);
        tk_visit_field(out, "pace of speech", stage->line_base.den);
        tk_visit_field(out, "pace of speech", stage->line_per_character.num);
        tk_visit_field(out, "pace of speech", stage->line_per_character.den);
    }
}

static const tk_layer stage_layer = {.step = tk_update_skip,
                                     .sweep = sweep_stage,
                                     .visit = visit_stage,
                                     .groups_changed = tk_update_skip};

tk_stage *tk_require_stage(tk_world *world, const char *call) {
    tk_stage *stage = tk_stage_of(world);
    if (stage) {
        return stage;
    }
    stage = tk_heap_require(world, sizeof *stage + world->max_scenes * sizeof(tk_list), call);
    if (stage) {
        stage->line_base = TK_SEC(1);
        stage->line_per_character = TK_MS(50);
        world->live.layers[TK_LAYER_STAGE] = (tk_layer_slot){&stage_layer, stage};
    }
    return stage;
}

bool tk_require_spot(const tk_world *world, tk_spot spot, const char *call) {
    bool valid = spot.x >= -TK_MAX_SPOT && spot.x <= TK_MAX_SPOT && spot.y >= -TK_MAX_SPOT &&
                 spot.y <= TK_MAX_SPOT;
    if (!valid) {
        tk_refuse(world, TK_E_SPOT, call, (int)spot.x, (int)spot.y, TK_MAX_SPOT, TK_MAX_SPOT);
    }
    return valid;
}

size_t tk_require_text(const tk_world *world, const char *text, const char *what,
                       const char *call) {
    if (!text) {
        tk_refuse(world, TK_E_NULL, call, what);
        return 0;
    }
    for (size_t length = 0; length <= TK_MAX_STAGE_TEXT; length++) {
        if (!text[length]) {
            return length + 1;
        }
    }
    tk_refuse(world, TK_E_LONG_TEXT, call, what, TK_MAX_STAGE_TEXT);
    return 0;
}

size_t tk_visit_text(tk_state_visitor *out, const char *name, const char *text) {
    uint32_t hash = 0;
    size_t length = 0;
    while (text[length]) {
        hash = tk_hash_mix(hash, (unsigned char)text[length++]);
    }
    tk_visit_field(out, name, hash);
    return length + 1;
}
