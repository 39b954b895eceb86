/* Defines and finds the types of bullet. */
#include "bullet_pool.h"
#include "core/base/c_string.h"
#include "entity/entity_checks.h"
#include "entity/hitbox.h"

#define DEFAULT_MARGIN 32

const char *tk_bullet_type_fault(const tk_bullet_type_def *def) {
    const uint32_t most = TK_FIXED(TK_MAX_BULLET_RADIUS);
    if (!def->name || !*def->name || tk_text_length(def->name) > TK_MAX_BULLET_NAME) {
        return "a bullet type's name must have 1 to 23 bytes";
    }
    if ((uint32_t)def->radius > most || (uint32_t)def->graze_distance > most ||
        (def->margin > TK_MAX_BULLET_RADIUS && def->margin != TK_OFF)) {
        return "a bullet's radius, graze and margin must be 0 to 1024";
    }
    if (def->damage < 0) {
        return "damage cannot be negative";
    }
    if (def->player >= TK_PLAYER_COUNT) {
        return "there is no such player";
    }
    const char *fault = tk_kind_fault(def->kind, def->hits);
    return fault ? fault : tk_motion_fault(&def->motion);
}

tk_bullet_type tk_bullet_type_named(const tk_world *world, const char *name) {
    const tk_bullet_state *layer = tk_bullet_layer_of(world);
    for (tk_bullet_type type = 1; name && tk_is_bullet_type(layer, type); type++) {
        if (tk_same_text(tk_type_record(world, layer, type)->name, name)) {
            return type;
        }
    }
    return 0;
}

static tk_bullet_type add_bullet_type(tk_world *world, const char *name, const char *call) {
    tk_bullet_state *layer = tk_bullet_layer_of(world);
    layer = layer ? layer : tk_bullet_layer_create(world, call);
    if (!layer) {
        return 0;
    }
    if (layer->type_count == TK_MAX_BULLET_TYPES) {
        tk_refuse(world, TK_E_BULLET_TYPES_FULL, call, TK_MAX_BULLET_TYPES);
        return 0;
    }
    tk_bullet_type_record record = {.count = 0};
    tk_copy(record.name, name, tk_text_length(name));
    if (!tk_grow_heap_array(world, &layer->types, layer->type_count, sizeof record)) {
        tk_refuse(world, TK_E_HEAP_FULL, call, 2 * (size_t)layer->type_count * sizeof record);
        return 0;
    }
    layer->type_count++;
    *tk_type_record(world, layer, layer->type_count) = record;
    return (tk_bullet_type)layer->type_count;
}

/* Each slot has a copy of its type's `hits`, for the scan. */
static void retag_bullets(const tk_bullet_state *layer, uint32_t type, uint16_t hits) {
    for (uint32_t slot = 0; slot < layer->slots; slot++) {
        uint32_t *tag = tk_tag_at(layer, slot);
        if (*tag >> TK_TAG_TYPE == type) {
            *tag = (*tag & ~0xFFU) | tk_fold_kinds(hits);
        }
    }
}

tk_bullet_type tk_bullet_type_define(tk_world *world, const tk_bullet_type_def *def) {
    static const char call[] = "tk_bullet_type_define";
    const char *fault = def ? tk_bullet_type_fault(def) : "def is null";
    if (fault) {
        tk_refuse(world, TK_E_FAULT, call, fault);
        return 0;
    }
    tk_bullet_type type = tk_bullet_type_named(world, def->name);
    type = type ? type : add_bullet_type(world, def->name, call);
    if (!type) {
        return 0;
    }
    const tk_bullet_state *layer = tk_bullet_layer_of(world);
    tk_bullet_type_record *record = tk_type_record(world, layer, type);
    if (record->hits != def->hits) {
        retag_bullets(layer, type, def->hits);
    }
    tk_add_target_kinds(world, def->hits);
    record->radius = def->radius;
    record->graze = def->graze_distance;
    record->sprite = def->sprite;
    record->kind = def->kind;
    record->hits = def->hits;
    record->damage = def->damage;
    record->margin = (uint16_t)(def->margin == TK_OFF ? 0
                                : def->margin         ? def->margin
                                                      : DEFAULT_MARGIN);
    record->player = def->player;
    record->motion = def->motion;
    return type;
}

tk_bullet_type_def tk_bullet_type_definition(const tk_world *world, tk_bullet_type type) {
    const tk_bullet_state *layer = tk_bullet_layer_of(world);
    if (!tk_is_bullet_type(layer, type)) {
        return (tk_bullet_type_def){.name = NULL};
    }
    const tk_bullet_type_record *record = tk_type_record(world, layer, type);
    return (tk_bullet_type_def){.name = record->name,
                                .sprite = record->sprite,
                                .radius = record->radius,
                                .kind = record->kind,
                                .hits = record->hits,
                                .damage = record->damage,
                                .player = record->player,
                                .graze_distance = record->graze,
                                .margin = record->margin ? record->margin : TK_OFF,
                                .motion = record->motion};
}
