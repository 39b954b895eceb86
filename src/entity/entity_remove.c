/* Removes entities: on request, with their owner or parent, or when their lifetime runs out. */
#include "entity_remove.h"
#include "action_types.h"
#include "attach.h"
#include "body.h"
#include "core/task/dismiss.h"

static void give_slot(tk_world *world, tk_entity_record *entity) {
    if (entity->state & TK_IS_REMOVED) {
        world->live.removed_entities--;
    }
    tk_list_remove(world, &entity->record.link);
    entity->state = 0;
    if (entity->trail) {
        tk_trail_drop(world, entity);
    }
    entity->body.course = 0;
    tk_mark_dirty(entity);
    tk_pool_give(world, TK_ENTITIES(world), &entity->record);
    tk_sanitizer_unpoison(entity, TK_ENTITY_RECORD_SIZE); /* the step reads a free slot's marks */
}

static void move_to_list(tk_world *world, tk_entity_record *entity, tk_list *list) {
    tk_list_remove(world, &entity->record.link);
    tk_list_append(world, list, &entity->record.link);
}

void tk_entity_set_aside(tk_world *world, tk_entity_record *entity) {
    move_to_list(world, entity, &tk_entity_layer_of(world)->removed);
    entity->state |= TK_IS_REMOVED;
    world->live.removed_entities++;
}

bool tk_entity_put_back(tk_world *world, tk_entity_record *entity) {
    move_to_list(world, entity, &tk_entity_layer_of(world)->drawn[entity->layer]);
    entity->state &= (uint8_t)~TK_IS_REMOVED;
    world->live.removed_entities--;
    return true;
}

static bool has_contacts_to_settle(const tk_world *world, const tk_entity_record *entity) {
    const tk_group_record *persistent = tk_at(world, world->live.persistent_group);
    return entity->trail && !tk_entity_layer_of(world)->settling && !persistent->ending &&
           !tk_is_covered(world, tk_at(world, entity->group));
}

/* It stands where it ended, but keeps its velocity for a contact handler to read. It may outlast
 * its parent and its group, so it leaves both. */
static void keep_for_contacts(tk_world *world, tk_entity_record *entity) {
    tk_vec at = tk_knot_at(world, entity->trail)->at;
    tk_body_run(world, entity, &entity->body);
    tk_body_freeze(&entity->body);
    entity->group = world->live.persistent_group;
    entity->body.time = tk_entity_now(world, entity);
    tk_axis_put(&entity->body.x, at.x);
    tk_axis_put(&entity->body.y, at.y);
    entity->animation_state.flags = 0;
    entity->flags = (uint16_t)((entity->flags | TK_FLAG_ROAMING) & ~TK_FLAG_CONFINED);
    tk_mark_dirty(entity);
}

/* The game's data is spared for a contact handler to read, and leaves its group as the entity does.
 */
static void end_every_action(tk_world *world, tk_entity_record *entity, unsigned spared) {
    for (tk_link *link = tk_list_first(world, entity->actions); link;) {
        tk_entity_action *action = tk_entity_action_of_link(link);
        link = tk_list_next(world, link);
        if (action->channels & spared) {
            action->base.alarm.node.group = world->live.persistent_group;
        } else {
            tk_entity_action_end(world, action, TK_GONE);
        }
    }
}

static void free_childless(tk_world *world, tk_entity_record *entity) {
    TK_ASSERT(tk_record_live(&entity->record) && !entity->children);
    bool kept = !(entity->state & TK_IS_REMOVED) && has_contacts_to_settle(world, entity);
    if (kept) {
        tk_entity_set_aside(world, entity);
        tk_change_state(entity, TK_IS_COLLIDABLE, 0);
        tk_trail_jump(world, entity, TK_JUMP_CHANGED);
    }
    end_every_action(world, entity, kept && entity->trail ? TK_CHANNEL_DATA : 0);
    tk_list_leave(world, &entity->resource.link);
    tk_leave_parent(world, entity);
    if (kept && entity->trail) {
        keep_for_contacts(world, entity);
    } else {
        give_slot(world, entity);
    }
}

static void free_oldest_removed(tk_world *world) {
    tk_link *link = tk_at(world, tk_entity_layer_of(world)->removed);
    tk_entity_free(world, TK_CONTAINER(link, tk_entity_record, record.link));
}

void tk_free_removed_entities(tk_world *world) {
    while (world->live.removed_entities) {
        free_oldest_removed(world);
    }
}

void tk_make_room_for_entity(tk_world *world) {
    while (world->live.removed_entities && tk_pool_full(TK_ENTITIES(world))) {
        free_oldest_removed(world);
    }
}

/* The walk over the children does not recurse, since the stack may be small. */
void tk_entity_free(tk_world *world, tk_entity_record *root) {
    tk_entity_record *entity = root;
    tk_trail_write(world, root, TK_CHANGE_JUMP);
    while (entity != root || root->children) {
        if (!entity->children) {
            tk_entity_record *parent = tk_entity_parent_of(world, entity);
            free_childless(world, entity);
            entity = parent ? parent : root;
            continue;
        }
        tk_entity_record *child =
            TK_CONTAINER(tk_at(world, entity->children), tk_entity_record, sibling);
        if (child->resource.link.home) {
            tk_detach_from_parent(world, child);
        } else {
            entity = child;
        }
    }
    free_childless(world, root);
}

void tk_entity_finish(tk_world *world, tk_entity_record *entity, tk_cause cause) {
    TK_ASSERT(tk_record_live(&entity->record));
    tk_task_record *owner = tk_resource_owner(world, &entity->resource);
    if (owner) {
        tk_dismiss_for(world, owner, cause);
    } else {
        tk_entity_free(world, entity);
    }
}

void tk_entity_remove(tk_world *world, tk_entity handle) {
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity) {
        tk_entity_free(world, entity);
    }
}

/* An owned entity goes with its owner, so that the owner's deferred handlers can still read it. */
void tk_entity_kill(tk_world *world, tk_entity handle) {
    tk_task owner = tk_entity_owner(world, handle);
    if (tk_task_alive(world, owner)) {
        tk_kill(world, owner);
    } else {
        tk_entity_remove(world, handle);
    }
}

static void release_owned_entity(tk_world *world, tk_resource *resource) {
    tk_entity_free(world, TK_CONTAINER(resource, tk_entity_record, resource));
}

const tk_resource_kind tk_owned_entity_kind = {"entity", release_owned_entity, NULL};
const tk_resource_kind tk_unclaimed_entity_kind = {"entity", release_owned_entity, NULL};

static void fire_lifetime(tk_world *world, tk_alarm *alarm) {
    tk_entity_record *entity = tk_entity_of_action(world, (tk_entity_action *)alarm);
    tk_entity_action_end(world, (tk_entity_action *)alarm, TK_DONE);
    tk_entity_finish(world, entity, TK_CAUSE_TIME_LIMIT);
}

const tk_entity_action_kind tk_lifetime_kind = {.name = "lifetime", .fire = fire_lifetime};

tk_duration tk_entity_time_left(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity) {
        TK_EACH_LINK (link, world, entity->actions) {
            const tk_entity_action *action = tk_entity_action_of_link(link);
            if (action->kind == &tk_lifetime_kind) {
                return (tk_duration){
                    action->base.alarm.node.due - tk_action_now(world, &action->base), 1};
            }
        }
    }
    return (tk_duration){0, 1};
}
