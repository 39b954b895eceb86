/* The one ready queue: highest priority first, then first come, first served. */
#ifndef TICKLET_CORE_SCHED_READY_QUEUE_H
#define TICKLET_CORE_SCHED_READY_QUEUE_H

#include "core/state/world_state.h"

/* The slow part of tk_ready_push, for a priority other than the last node's. */
void tk_ready_insert_level(tk_world *world, tk_node *node);

static inline void tk_ready_push(tk_world *world, tk_node *node) {
    tk_link *last = tk_list_last(world, world->live.ready);
    node->flags |= TK_NODE_QUEUED;
    if (TK_LIKELY(!last || tk_node_of_link(last)->priority == node->priority)) {
        node->next_level = 0;
        tk_list_append(world, &world->live.ready, &node->record.link);
    } else {
        tk_ready_insert_level(world, node);
    }
}

/* The queue must not be empty. */
static inline tk_node *tk_ready_pop(tk_world *world) {
    TK_ASSERT(world->live.ready);
    tk_node *node = tk_node_of_link(tk_at(world, world->live.ready));
    tk_node *next = tk_node_of_link(tk_at(world, node->record.link.next));
    if (TK_LIKELY(next->priority == node->priority)) {
        next->next_level = node->next_level;
    }
    tk_list_remove(world, &node->record.link);
    return node;
}

void tk_ready_remove(tk_world *world, tk_node *node);

/* Takes a node out of whatever it is in: a wheel, the ready queue or a paused group's list. */
static inline void tk_unschedule(tk_world *world, tk_node *node) {
    if (node->record.link.home == tk_ref_of(world, &world->live.ready)) {
        tk_ready_remove(world, node);
    } else {
        tk_list_leave(world, &node->record.link);
    }
    tk_clear_flags(node, TK_NODE_QUEUED);
}

/* Queues every node of a list, in order. Given the ready queue itself, it sorts that again. */
void tk_ready_push_all(tk_world *world, tk_list *list);

#endif
