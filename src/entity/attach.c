/* Attaches an entity to a parent, with which it then moves, and detaches it. */
#include "attach.h"
#include "body.h"
#include "entity_action.h"

static tk_entity_record *entity_of_sibling(tk_link *link) {
    return TK_CONTAINER(link, tk_entity_record, sibling);
}

/* Walks the tree under `root`, parents first. It does not recurse, since the stack may be small. */
static tk_entity_record *next_descendant(const tk_world *world, const tk_entity_record *root,
                                         const tk_entity_record *entity) {
    tk_link *link = tk_list_first(world, entity->children);
    for (; !link && entity != root; entity = tk_entity_parent_of(world, entity)) {
        link = tk_list_next(world, &entity->sibling);
    }
    return link ? entity_of_sibling(link) : NULL;
}

void tk_entity_jumped(tk_world *world, tk_entity_record *root) {
    for (tk_entity_record *entity = root; entity; entity = next_descendant(world, root, entity)) {
        entity->current = entity->previous = tk_position3_of(world, entity);
        tk_reset_contacts(entity);
    }
}

void tk_detach_from_parent(tk_world *world, tk_entity_record *entity) {
    TK_ASSERT(entity->sibling.home);
    tk_body *body = tk_body_for_write(world, entity);
    tk_position3 base = tk_position3_of(world, tk_entity_parent_of(world, entity));
    /* The goals of its tweens and paths were offsets from the parent. */
    tk_end_actions(world, entity, TK_CHANNEL_X | TK_CHANNEL_Y | TK_CHANNEL_HEIGHT, TK_GONE);
    body->x.at.whole = tk_wrap_add(body->x.at.whole, base.x);
    body->y.at.whole = tk_wrap_add(body->y.at.whole, base.y);
    body->z.at.whole = tk_wrap_add(body->z.at.whole, base.z);
    tk_list_remove(world, &entity->sibling);
}

tk_status tk_entity_attach(tk_world *world, tk_entity handle, tk_entity parent_handle,
                           tk_vec offset) {
    static const char call[] = "tk_entity_attach";
    tk_entity_record *entity = tk_find_entity(world, handle);
    tk_entity_record *parent = tk_find_entity(world, parent_handle);
    if (!entity) {
        return TK_OK;
    }
    if (!parent) {
        return tk_refuse(world, TK_E_STALE, call, "parent");
    }
    for (const tk_entity_record *ancestor = parent; ancestor;
         ancestor = tk_entity_parent_of(world, ancestor)) {
        if (ancestor == entity) {
            return tk_refuse(world, TK_E_FAULT, call, "an entity cannot carry itself");
        }
    }
    (void)tk_body_for_write(world, entity);
    tk_end_actions(world, entity, TK_CHANNEL_X | TK_CHANNEL_Y, TK_GONE);
    tk_list_leave(world, &entity->sibling);
    tk_list_append(world, &parent->children, &entity->sibling);
    tk_entity_teleport(world, handle, offset);
    return TK_OK;
}

void tk_entity_detach(tk_world *world, tk_entity handle) {
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity && entity->sibling.home) {
        tk_detach_from_parent(world, entity);
    }
}

tk_entity tk_entity_parent(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return tk_entity_handle(entity ? tk_entity_parent_of(world, entity) : NULL);
}
