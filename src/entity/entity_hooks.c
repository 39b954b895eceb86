/* Creates the entity layer's state, and steps, sweeps and visits the parts of it that belong to no
 * entity. */
#include "core/state/heap.h"
#include "core/state/rules.h"
#include "entity_action.h"

tk_entity_state *tk_entity_layer_take(tk_world *world) {
    static const tk_layer unattached_hooks = {.step = tk_step_unattached,
                                              .sweep = tk_sweep_unattached,
                                              .visit = tk_visit_unattached,
                                              TK_VALIDATE_WITH(tk_validate_entities)};
    tk_layer_slot *slot = &world->live.layers[TK_LAYER_ENTITY];
    if (!slot->state) {
        slot->state = tk_heap_take(world, sizeof(tk_entity_state));
        if (slot->state) {
            tk_fill(slot->state, 0, sizeof(tk_entity_state));
            slot->hooks = &unattached_hooks;
        }
    }
    return slot->state;
}

tk_entity_state *tk_entity_layer_require(tk_world *world, const char *call) {
    tk_entity_state *layer = tk_entity_layer_take(world);
    if (!layer) {
        tk_refuse(world, TK_E_HEAP_FULL, call, sizeof *layer);
    }
    return layer;
}

void tk_entity_layer_undo(tk_world *world, bool existed) {
    tk_layer_slot *slot = &world->live.layers[TK_LAYER_ENTITY];
    if (!existed && slot->state && tk_has_rule(world, TK_RULE_WHOLE_REFUSALS)) {
        tk_heap_give(world, slot->state);
        *slot = (tk_layer_slot){0};
    }
}

void tk_mark_all_dirty(const tk_world *world) {
    TK_EACH_RECORD (tk_entity_record, entity, world, TK_ENTITIES(world)) {
        tk_mark_dirty(entity);
    }
}

void tk_step_unattached(tk_world *world) {
    TK_EACH_LINK (link, world, tk_entity_layer_of(world)->actions) {
        tk_entity_action *action = tk_entity_action_of_link(link);
        if (action->kind->step) {
            action->kind->step(world, action);
        }
    }
}

void tk_sweep_unattached(tk_world *world) {
    tk_link *link = tk_list_first(world, tk_entity_layer_of(world)->actions);
    while (link) {
        tk_entity_action *action = tk_entity_action_of_link(link);
        link = tk_list_next(world, link);
        if (tk_action_group(world, &action->base)->ending) {
            tk_entity_action_end(world, action, TK_GONE);
        }
    }
}

/* Zero values are left out, so creating the layer's state does not change the hash. */
void tk_visit_unattached(const tk_world *world, tk_state_visitor *out) {
    const tk_entity_state *layer = tk_entity_layer_of(world);
    for (uint32_t player = 0; player < TK_PLAYER_COUNT; player++) {
        if (layer->scores[player]) {
            tk_visit_object(out, "player", player, NULL);
            tk_visit_field(out, "score", (uint32_t)layer->scores[player]);
        }
    }
    if (layer->field.width) {
        tk_visit_object(out, "field", 0, NULL);
        tk_visit_box(out, "bounds", layer->field);
    }
    if (layer->baseline_layers) {
        tk_visit_object(out, "order of drawing", 0, NULL);
        tk_visit_field(out, "layers in order of baseline", layer->baseline_layers);
    }
    if (layer->actions) {
        tk_visit_object(out, "tweens, waves and beats", 0, NULL);
        tk_visit_actions(world, layer->actions, out);
    }
}
