/* The ready queue is one list, sorted by priority. The first node of each priority points to the
 * first of the next, so finding a place costs one hop for each priority in use, and needs no
 * table. */
#include "ready_queue.h"

void tk_ready_insert_level(tk_world *world, tk_node *node) {
    TK_ASSERT(world->live.ready);
    tk_node *above = NULL;
    tk_ref below = tk_ref_of(world, tk_node_of_link(tk_at(world, world->live.ready)));
    while (below && ((tk_node *)tk_at(world, below))->priority >= node->priority) {
        above = tk_at(world, below);
        below = above->next_level;
    }
    node->next_level = below;
    if (!above) {
        tk_list_prepend(world, &world->live.ready, &node->record.link);
        return;
    }
    if (above->priority != node->priority) {
        above->next_level = tk_ref_of(world, node);
    }
    if (below) {
        tk_node *after = tk_at(world, below);
        tk_list_insert_before(world, &after->record.link, &node->record.link);
    } else {
        tk_list_append(world, &world->live.ready, &node->record.link);
    }
}

void tk_ready_remove(tk_world *world, tk_node *node) {
    TK_ASSERT(node->record.link.home == tk_ref_of(world, &world->live.ready));
    tk_link *prev = tk_list_prev(world, &node->record.link);
    if (!prev) {
        (void)tk_ready_pop(world);
        return;
    }
    if (tk_node_of_link(prev)->priority != node->priority) {
        tk_node *above = tk_node_of_link(tk_at(world, world->live.ready));
        while (above->next_level != tk_ref_of(world, node)) {
            above = tk_at(world, above->next_level);
        }
        tk_node *next = tk_node_of_link(tk_at(world, node->record.link.next));
        if (next->priority == node->priority) {
            next->next_level = node->next_level;
            above->next_level = tk_ref_of(world, next);
        } else {
            above->next_level = node->next_level;
        }
    }
    tk_list_remove(world, &node->record.link);
}

/* Nodes of one priority need no sorting, so they can stay linked as they are. */
static bool adopt_whole_list(tk_world *world, tk_ref first) {
    int32_t priority = tk_node_of_link(tk_at(world, first))->priority;
    tk_ref ref = first;
    do {
        tk_node *node = tk_node_of_link(tk_at(world, ref));
        if (node->priority != priority) {
            return false;
        }
        node->record.link.home = tk_ref_of(world, &world->live.ready);
        node->flags |= TK_NODE_QUEUED;
        node->next_level = 0;
        ref = node->record.link.next;
    } while (ref != first);
    world->live.ready = first;
    return true;
}

void tk_ready_push_all(tk_world *world, tk_list *list) {
    tk_ref first = *list;
    *list = 0;
    if (!TK_BARE_METAL && first && !world->live.ready && adopt_whole_list(world, first)) {
        return;
    }
    for (tk_ref ref = first; ref;) {
        tk_link *link = tk_at(world, ref);
        ref = link->next == first ? 0 : link->next;
        tk_ready_push(world, tk_node_of_link(link));
    }
}
