/* Finding entities, and their plain properties. */
#include "body.h"
#include "core/base/c_string.h"
#include "core/world/group.h"

#define ALL_ENTITY_FLAGS (2U * TK_FLAG_CONFINED - 1)

bool tk_entity_alive(const tk_world *world, tk_entity entity) {
    return tk_find_entity(world, entity) != NULL;
}

tk_entity tk_entity_next(const tk_world *world, tk_entity after, uint32_t kinds) {
    uint32_t used = TK_ENTITIES(world)->used;
    uint32_t first = TK_IS_NONE(after) ? 0 : after.slot < used ? after.slot + 1 : used;
    for (uint32_t slot = first; slot < used; slot++) {
        const tk_entity_record *entity = tk_entity_at(world, (tk_ref)slot);
        if (tk_record_live(&entity->record) && (!kinds || (entity->kind & kinds))) {
            return tk_entity_handle(entity);
        }
    }
    return (tk_entity){0};
}

tk_entity tk_entity_named(const tk_world *world, const char *name) {
    if (!name) {
        tk_refuse(world, TK_E_NULL, "tk_entity_named", "name");
        return (tk_entity){0};
    }
    TK_EACH_RECORD (const tk_entity_record, entity, world, TK_ENTITIES(world)) {
        if (entity->name && tk_same_text(entity->name, name)) {
            return tk_entity_handle(entity);
        }
    }
    return (tk_entity){0};
}

tk_entity tk_entity_tagged(const tk_world *world, uint16_t tag) {
    TK_EACH_RECORD (const tk_entity_record, entity, world, TK_ENTITIES(world)) {
        if (entity->tag == tag) {
            return tk_entity_handle(entity);
        }
    }
    return (tk_entity){0};
}

static bool is_in_reach(const tk_world *world, const tk_entity_record *entity, uint32_t kinds) {
    return (!kinds || (entity->kind & kinds)) && !(entity->state & TK_IS_DESTROYED) &&
           !tk_is_covered(world, tk_at(world, entity->group));
}

tk_entity tk_entity_nearest(const tk_world *world, tk_vec point, uint32_t kinds) {
    const tk_entity_record *nearest = NULL;
    uint32_t least = 0xFFFFFFFFU;
    TK_EACH_RECORD (const tk_entity_record, entity, world, TK_ENTITIES(world)) {
        if (!is_in_reach(world, entity, kinds)) {
            continue;
        }
        tk_position3 position = tk_position3_of(world, entity);
        if (!nearest ||
            (tk_gap(position.x, point.x) < least && tk_gap(position.y, point.y) < least)) {
            uint32_t distance = (uint32_t)tk_vec_distance(point, (tk_vec){position.x, position.y});
            nearest = distance < least ? entity : nearest;
            least = distance < least ? distance : least;
        }
    }
    return tk_entity_handle(nearest);
}

tk_entity tk_entity_touching(const tk_world *world, tk_entity handle, uint32_t kinds) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    TK_EACH_RECORD (const tk_entity_record, other, world, TK_ENTITIES(world)) {
        if (other != entity && is_in_reach(world, other, kinds) &&
            !(other->flags & TK_FLAG_INTANGIBLE) &&
            tk_entities_overlap(world, handle, tk_entity_handle(other))) {
            return tk_entity_handle(other);
        }
    }
    return (tk_entity){0};
}

const char *tk_entity_name(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity && entity->name ? entity->name : "";
}

uint16_t tk_entity_tag(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? entity->tag : 0;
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

const char *tk_flags_fault(uint32_t flags) {
    return flags & ~ALL_ENTITY_FLAGS ? "a flag is unknown" : NULL;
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
    /* Whatever it has been lying in safely hits it now. */
    if (!on && (entity->flags & flags &
                (TK_FLAG_INTANGIBLE | TK_FLAG_UNSHOOTABLE | TK_FLAG_INVULNERABLE))) {
        tk_reset_contacts(entity);
    }
    if (on && (flags & TK_FLAG_INTANGIBLE)) {
        tk_change_state(entity, TK_IS_COLLIDABLE, 0);
    }
    entity->flags = (uint16_t)(on ? entity->flags | flags : entity->flags & ~flags);
    tk_mark_dirty(entity);
    return TK_OK;
}

uint32_t tk_entity_flags(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? entity->flags : 0;
}
