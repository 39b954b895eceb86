/* Removes entities: on request, with their owner or parent, or when their lifetime runs out. */
#include "entity_remove.h"
#include "action_types.h"
#include "attach.h"
#include "core/task/dismiss.h"

static void free_childless(tk_world *world, tk_entity_record *entity) {
    TK_ASSERT(tk_record_live(&entity->record) && !entity->children);
    while (entity->actions) {
        tk_entity_action_end(world, tk_entity_action_of_link(tk_at(world, entity->actions)),
                             TK_GONE);
    }
    tk_list_leave(world, &entity->resource.link);
    tk_leave_parent(world, entity);
    tk_list_remove(world, &entity->record.link);
    entity->state = 0;
    tk_mark_dirty(entity);
    tk_pool_give(world, TK_ENTITIES(world), &entity->record);
    tk_sanitizer_unpoison(entity, TK_ENTITY_RECORD_SIZE); /* the step reads a free slot's marks */
}

/* The walk over the children does not recurse, since the stack may be small. */
void tk_entity_free(tk_world *world, tk_entity_record *root) {
    tk_entity_record *entity = root;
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
