/* Attaches an entity to a parent, with which it then moves, and detaches it. */
#include "attach.h"
#include "body.h"
#include "entity_action.h"

static void add_offset(tk_position3 *position, const tk_position3 *offset) {
    position->x = tk_wrap_add(position->x, offset->x);
    position->y = tk_wrap_add(position->y, offset->y);
    position->z = tk_wrap_add(position->z, offset->z);
}

/* The same as tk_position3_of, but it uses and renews the layer's still chain. */
static tk_position3 position_of_parent(const tk_world *world, const tk_entity_record *parent) {
    tk_still_chain *chain = &tk_entity_layer_of(world)->still_chain;
    tk_position3 offset = {0, 0, 0};
    const tk_entity_record *top = parent;
    while (top->sibling.home && !top->body.mode) {
        if (tk_ref_of(world, top) == chain->bottom) {
            add_offset(&offset, &chain->offset);
            top = tk_at(world, chain->top);
        } else {
            tk_position3_add(&offset, &top->body);
            top = tk_entity_parent_of(world, top);
        }
    }
    if (top != parent) {
        *chain = (tk_still_chain){tk_ref_of(world, parent), tk_ref_of(world, top), offset};
    }
    tk_position3 position = tk_position3_of(world, top);
    add_offset(&position, &offset);
    return position;
}

void tk_entity_jumped(tk_world *world, tk_entity_record *root) {
    for (tk_entity_record *entity = root; entity;
         entity = tk_next_descendant(world, root, entity)) {
        const tk_entity_record *parent = tk_entity_parent_of(world, entity);
        tk_position3 position = {0, 0, 0};
        if (parent) {
            position = entity == root ? position_of_parent(world, parent) : parent->current;
        }
        tk_body spare;
        tk_position3_add(&position, tk_body_for_read(world, entity, &spare));
        entity->current = entity->previous = position;
        tk_reset_contacts(entity);
        tk_trail_jump(world, entity, TK_JUMP_MOVED);
        if (tk_settles_on_period(world)) {
            *tk_shown_position(world, entity) = entity->current;
        }
    }
}

void tk_detach_from_parent(tk_world *world, tk_entity_record *entity) {
    TK_ASSERT(entity->sibling.home);
    tk_body *body = tk_body_for_write(world, entity);
    tk_position3 base = position_of_parent(world, tk_entity_parent_of(world, entity));
    /* The goals of its tweens and paths were offsets from the parent. */
    tk_end_actions(world, entity, TK_CHANNEL_X | TK_CHANNEL_Y | TK_CHANNEL_HEIGHT, TK_GONE);
    body->x.at.whole = tk_wrap_add(body->x.at.whole, base.x);
    body->y.at.whole = tk_wrap_add(body->y.at.whole, base.y);
    body->z.at.whole = tk_wrap_add(body->z.at.whole, base.z);
    tk_leave_parent(world, entity);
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
         ancestor = entity->children ? tk_entity_parent_of(world, ancestor) : NULL) {
        if (ancestor == entity) {
            return tk_refuse(world, TK_E_FAULT, call, "an entity cannot carry itself");
        }
    }
    tk_trail_write(world, entity, TK_CHANGE_JUMP);
    (void)tk_body_for_write(world, entity);
    tk_end_actions(world, entity, TK_CHANNEL_X | TK_CHANNEL_Y, TK_GONE);
    tk_leave_parent(world, entity);
    tk_list_append(world, &parent->children, &entity->sibling);
    tk_axis_put(&entity->body.x, offset.x);
    tk_axis_put(&entity->body.y, offset.y);
    tk_entity_jumped(world, entity);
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
