/* Reads and sets an entity's name, tag, owner, group, flags, sprite and draw layer. */
#include "body.h"
#include "core/world/group.h"
#include "entity_checks.h"

const char *tk_entity_name(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity && entity->name ? entity->name : "";
}

uint16_t tk_entity_tag(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? entity->tag : 0;
}

void tk_entity_set_tag(tk_world *world, tk_entity handle, uint16_t tag) {
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity) {
        entity->tag = tag;
    }
}

tk_task tk_entity_owner(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    const tk_task_record *owner = entity ? tk_resource_owner(world, &entity->resource) : NULL;
    return owner ? tk_task_handle(world, owner) : (tk_task){0};
}

tk_group tk_entity_group(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? tk_group_handle(world, entity->group) : (tk_group){0};
}

tk_status tk_entity_set_flags(tk_world *world, tk_entity handle, uint32_t flags, bool on) {
    const char *fault =
        flags & TK_FLAG_CORNER ? "TK_FLAG_CORNER is fixed at creation" : tk_flags_fault(flags);
    if (fault) {
        return tk_refuse(world, TK_E_FAULT, "tk_entity_set_flags", fault);
    }
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (!entity) {
        return TK_OK;
    }
    if (flags & TK_FLAG_CONFINED) {
        (void)tk_body_for_write(world, entity);
    }
    const uint32_t shields = TK_FLAG_INTANGIBLE | TK_FLAG_UNSHOOTABLE | TK_FLAG_INVULNERABLE;
    uint32_t changed = flags & (on ? ~(uint32_t)entity->flags : entity->flags);
    bool reshapes = (changed & (shields | TK_FLAG_SHOT)) != 0;
    bool exposes = !on && (changed & shields); /* what overlapped it harmlessly is a new contact */
    if (reshapes) {
        tk_trail_write(world, entity, TK_CHANGE_JUMP);
    }
    if (exposes) {
        tk_reset_contacts(entity);
    }
    if (on && (flags & TK_FLAG_INTANGIBLE)) {
        tk_change_state(entity, TK_IS_COLLIDABLE, 0);
    }
    entity->flags = (uint16_t)(on ? entity->flags | flags : entity->flags & ~flags);
    tk_mark_dirty(entity);
    if (reshapes) {
        tk_trail_jump(world, entity, exposes ? TK_JUMP_EXPOSED : TK_JUMP_CHANGED);
    }
    return TK_OK;
}

uint32_t tk_entity_flags(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? entity->flags & ~TK_SHAPE_FLAGS : 0;
}

void tk_entity_set_sprite(tk_world *world, tk_entity handle, uint16_t sprite) {
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity) {
        entity->sprite = sprite;
    }
}

uint16_t tk_entity_sprite(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? entity->sprite : 0;
}

tk_status tk_entity_set_layer(tk_world *world, tk_entity handle, int layer) {
    if (tk_draw_layer_fault(layer)) {
        return tk_refuse(world, TK_E_FAULT, "tk_entity_set_layer", tk_draw_layer_fault(layer));
    }
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity) {
        entity->layer = (uint8_t)layer;
        tk_list_remove(world, &entity->record.link);
        tk_list_append(world, &tk_entity_layer_of(world)->drawn[layer], &entity->record.link);
    }
    return TK_OK;
}

int tk_entity_layer(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? entity->layer : 0;
}
