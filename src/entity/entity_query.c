/* Finds entities: by kind, name, tag, distance, overlap or owner. */
#include "action_types.h"
#include "body.h"
#include "core/base/c_string.h"
#include "query_index.h"

bool tk_entity_alive(const tk_world *world, tk_entity entity) {
    return tk_find_entity(world, entity) != NULL;
}

tk_entity tk_entity_next(const tk_world *world, tk_entity after, uint32_t kinds) {
    uint32_t used = TK_ENTITIES(world)->used;
    uint32_t first = TK_IS_NONE(after) ? 0 : after.slot < used ? after.slot + 1 : used;
    TK_EACH_SLOT_FROM (slot, world, TK_ENTITIES(world), first) {
        const tk_entity_record *entity = tk_entity_at(world, (tk_ref)slot);
        if (tk_entity_exists(entity) && (!kinds || (entity->kind & kinds))) {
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
        if (tk_entity_exists(entity) && entity->name && tk_same_text(entity->name, name)) {
            return tk_entity_handle(entity);
        }
    }
    return (tk_entity){0};
}

tk_entity tk_entity_tagged(const tk_world *world, uint16_t tag) {
    TK_EACH_RECORD (const tk_entity_record, entity, world, TK_ENTITIES(world)) {
        if (tk_entity_exists(entity) && entity->tag == tag) {
            return tk_entity_handle(entity);
        }
    }
    return (tk_entity){0};
}

static bool is_in_reach(const tk_world *world, const tk_entity_record *entity, uint32_t kinds) {
    return (!kinds || (entity->kind & kinds)) &&
           !(entity->state & (TK_IS_DESTROYED | TK_IS_REMOVED)) &&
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

typedef struct touch_search {
    tk_search base;
    tk_entity entity, found;
} touch_search;

static bool meet_touching(tk_search *base, const tk_entity_record *other, const tk_bounds *bounds) {
    touch_search *search = (touch_search *)base;
    (void)bounds;
    if (other->slot != search->entity.slot &&
        tk_entities_overlap(base->world, search->entity, tk_entity_handle(other))) {
        search->found = tk_entity_handle(other);
    }
    return TK_IS_NONE(search->found);
}

tk_entity tk_entity_touching(const tk_world *world, tk_entity handle, uint32_t kinds) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    if (!entity) {
        return (tk_entity){0};
    }
    touch_search search = {
        {world, tk_bounds_now(world, entity), kinds, meet_touching}, handle, {0}};
    tk_search_entities(&search.base);
    return search.found;
}

tk_entity tk_task_entity(const tk_world *world, tk_task handle) {
    const tk_task_record *task = tk_find_task(world, handle);
    tk_link *link = task ? tk_list_last(world, task->resources) : NULL;
    for (; link; link = tk_list_prev(world, link)) {
        tk_resource *resource = TK_CONTAINER(link, tk_resource, link);
        if (tk_is_owned_entity(resource)) {
            return tk_entity_handle(TK_CONTAINER(resource, tk_entity_record, resource));
        }
    }
    return (tk_entity){0};
}
