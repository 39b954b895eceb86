/* Starts, finds, ends and visits the entity layer's actions, of any kind. */
#include "entity_action.h"

#include "core/base/assertion.h"
#include "core/state/heap.h"

/* Higher than any task's, so every task that runs in a jiffy sees the same state. */
#define ACTION_PRIORITY 0x7FFFFFFF

void *tk_entity_action_take(tk_world *world, size_t size) {
    bool existed = tk_entity_layer_of(world) != NULL;
    void *action = tk_entity_layer_take(world) ? tk_heap_take(world, size) : NULL;
    if (action) {
        tk_fill(action, 0, size);
    } else {
        tk_entity_layer_undo(world, existed);
    }
    return action;
}

static void link_action(tk_world *world, tk_entity_action *action,
                        const tk_entity_action_kind *kind, tk_list *list, tk_ref group) {
    TK_ASSERT(!action->link.home);
    tk_alarm_init(&action->base.alarm, kind->fire, group, ACTION_PRIORITY);
    action->kind = kind;
    tk_list_append(world, list, &action->link);
}

void tk_entity_action_start(tk_world *world, tk_entity_action *action,
                            const tk_entity_action_kind *kind, tk_entity_record *entity,
                            unsigned channels) {
    TK_ASSERT(tk_record_live(&entity->record));
    TK_ASSERT(!kind->step);
    action->channels = (uint16_t)channels;
    entity->body.mode |= kind->apply ? TK_BODY_DRIVEN : 0;
    link_action(world, action, kind, &entity->actions, entity->group);
}

void tk_entity_action_start_unattached(tk_world *world, tk_entity_action *action,
                                       const tk_entity_action_kind *kind, tk_ref group) {
    TK_ASSERT(!kind->apply);
    link_action(world, action, kind, &tk_entity_layer_of(world)->actions, group);
}

void tk_entity_action_end(tk_world *world, tk_entity_action *action, tk_outcome outcome) {
    TK_ASSERT(action->link.home);
    if (action->kind->stop) {
        action->kind->stop(world, action);
    }
    tk_list_remove(world, &action->link);
    tk_action_end(world, &action->base, outcome);
}

tk_entity_action *tk_find_action(const tk_world *world, const tk_entity_record *entity,
                                 unsigned channels) {
    TK_EACH_LINK (link, world, entity->actions) {
        if (tk_entity_action_of_link(link)->channels & channels) {
            return tk_entity_action_of_link(link);
        }
    }
    return NULL;
}

void tk_end_actions(tk_world *world, tk_entity_record *entity, unsigned channels,
                    tk_outcome outcome) {
    tk_link *link = tk_list_first(world, entity->actions);
    while (link) {
        tk_entity_action *action = tk_entity_action_of_link(link);
        link = tk_list_next(world, link);
        if (action->channels & channels) {
            tk_entity_action_end(world, action, outcome);
        }
    }
}

void tk_visit_actions(const tk_world *world, tk_list actions, tk_state_visitor *out) {
    TK_EACH_LINK (link, world, actions) {
        const tk_entity_action *action = tk_entity_action_of_link(link);
        tk_visit_field(out, action->kind->name, action->channels);
        tk_visit_action(world, &action->base, out);
        if (action->base.ticket) {
            tk_visit_field(out, "ticket", action->base.ticket);
        }
        if (action->kind->visit) {
            action->kind->visit(world, action, out);
        }
    }
}
