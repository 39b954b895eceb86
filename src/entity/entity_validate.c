/* The validator's checks of entities, their actions and the draw lists. */
#include "action_types.h"
#include "core/debug/validate.h"
#include "entity_action.h"
#include "entity_checks.h"
#include "entity_extras.h"
#include "shape.h"

#ifdef TK_CHECKED
static void validate_entity_actions(tk_validator *check, const tk_list *actions) {
    TK_EACH_VALID_LINK (ref, check, actions) {
        const tk_entity_action *action =
            tk_claim_block(check, (tk_ref)(ref - offsetof(tk_entity_action, link)), sizeof *action,
                           "an entity's action has been freed");
        if (action) {
            tk_validate_action(check, &action->base);
        }
        if (action && (action->channels & TK_CHANNEL_DATA) &&
            tk_claim_block(check, tk_ref_of(check->world, action), TK_DATA_OFFSET,
                           "an entity's data is too small")) {
            (void)tk_claim_block(check, tk_ref_of(check->world, action),
                                 TK_DATA_OFFSET + ((const tk_entity_bytes *)action)->size,
                                 "an entity's data is too small");
        }
        if (action && action->kind == &tk_beat_clock_kind &&
            tk_claim_block(check, tk_ref_of(check->world, action), sizeof(tk_beat_clock),
                           "a beat's clock is too small")) {
            tk_validate_waiters(check, &((const tk_beat_clock *)action)->bar_waiters,
                                TK_STATE_LAYER);
        }
    }
}

static void validate_entity(tk_validator *check, const tk_entity_record *entity) {
    const tk_world *world = check->world;
    uint32_t slot = tk_pool_slot(world, TK_ENTITIES(world), entity, TK_ENTITY_RECORD_SIZE);
    (void)tk_ensure(check, entity->slot == slot, entity, "an entity has the wrong slot");
    (void)tk_valid_record(check, TK_POOL_GROUPS, entity->group, 0, "an entity's group is not live");
    tk_collider collider;
    tk_collider_of(entity, &collider);
    (void)tk_ensure(check,
                    tk_collider_is_valid(&collider) &&
                        (!(entity->flags & TK_IS_ROUND) || tk_geometry_of(world)),
                    entity, "an entity's hit shape is invalid");
    tk_count_pooled_resource(check, &entity->resource);
    validate_entity_actions(check, &entity->actions);
}

static void validate_draw_lists(tk_validator *check, const tk_entity_state *layer) {
    size_t count = 0;
    for (size_t i = 0; i < TK_DRAW_LAYER_COUNT; i++) {
        TK_EACH_VALID_LINK (ref, check, &layer->drawn[i]) {
            const tk_entity_record *entity =
                tk_valid_record(check, TK_POOL_ENTITIES, ref, offsetof(tk_record, link),
                                "a drawn entity is not live");
            (void)tk_ensure(check, entity && entity->layer == i, &layer->drawn[i],
                            "an entity is in the wrong draw layer");
            count++;
        }
    }
    (void)tk_ensure(check,
                    count + check->world->live.removed_entities == TK_ENTITIES(check->world)->live,
                    layer, "an entity is in no draw layer");
}

static void validate_removed(tk_validator *check, const tk_entity_state *layer) {
    size_t count = 0;
    TK_EACH_VALID_LINK (ref, check, &layer->removed) {
        const tk_entity_record *entity =
            tk_valid_record(check, TK_POOL_ENTITIES, ref, offsetof(tk_record, link),
                            "a removed entity is not live");
        (void)tk_ensure(check, entity && (entity->state & TK_IS_REMOVED), &layer->removed,
                        "an entity is set aside, but is not removed");
        count++;
    }
    (void)tk_ensure(check, count == check->world->live.removed_entities, layer,
                    "the count of removed entities is wrong");
}

static void validate_trail(tk_validator *check, const tk_entity_record *entity) {
    const tk_world *world = check->world;
    uint32_t left = world->live.knot_count;
    for (tk_ref number = entity->trail; number; left--) {
        if (!tk_ensure(check,
                       left && number <= world->live.knot_count &&
                           tk_knot_at(world, number)->owner == tk_ref_of(world, entity),
                       entity, "an entity's trail is broken")) {
            return;
        }
        number = tk_knot_at(world, number)->next;
        number = number == entity->trail ? 0 : number;
    }
}

void tk_validate_entities(tk_validator *check) {
    const tk_world *world = check->world;
    const tk_entity_state *layer = tk_claim_layer_state(check, TK_LAYER_ENTITY, sizeof *layer);
    if (!layer) {
        return;
    }
    if (layer->asset_count) {
        (void)tk_claim_block(check, layer->asset_holds, layer->asset_count * sizeof(tk_ref),
                             "the counts of assets have been freed");
    }
    TK_EACH_RECORD (const tk_entity_record, entity, world, TK_ENTITIES(world)) {
        validate_entity(check, entity);
        validate_trail(check, entity);
    }
    validate_entity_actions(check, &layer->actions);
    validate_draw_lists(check, layer);
    validate_removed(check, layer);
    if (layer->bullet_hooks && !check->fault) {
        layer->bullet_hooks->validate(check);
    }
    tk_validate_forest(check, TK_POOL_ENTITIES, offsetof(tk_entity_record, sibling),
                       offsetof(tk_entity_record, children));
}
#endif
