/* The ready queue is one list, sorted by priority. The nodes of one priority are a level. The first
 * node of each level points to the first of the next, so finding a place costs one hop for each
 * level. Where a search makes many hops, it leaves an entry in an index for later ones to start at.
 */
#include "ready_queue.h"

#include "core/base/c_string.h"

static tk_node *first_ready(const tk_world *world) {
    return tk_node_of_link(tk_at(world, world->live.ready));
}

#if TK_READY_INDEX
/* Pops leave the index alone, so this drops the entries from the queue's first level up. A queue
 * with one level may have been empty since. Call it before a search, and before adding a level. */
static void drop_outdated_entries(tk_world *world) {
    tk_ready_index *index = &world->ready_index;
    const tk_node *head = first_ready(world);
    index->count = head->next_level ? index->count : 0;
    while (index->count && index->entries[index->count - 1].priority >= head->priority) {
        index->count--;
    }
}

static tk_ready_entry *first_entry_from(tk_world *world, int32_t priority) {
    const tk_ready_index *index = &world->ready_index;
    drop_outdated_entries(world);
    size_t low = 0;
    for (size_t high = index->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (index->entries[middle].priority < priority) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return index->entries + low;
}

static size_t bytes_from(const tk_ready_index *index, const tk_ready_entry *entry) {
    return (size_t)(index->entries + index->count - entry) * sizeof *entry;
}

/* The first node of the lowest level whose priority is `priority` or more. The queue's first level
 * must be such a level. */
static TK_NOT_INLINE tk_node *search_with_index(tk_world *world, int32_t priority) {
    tk_ready_index *index = &world->ready_index;
    tk_ready_entry *entry = first_entry_from(world, priority);
    tk_node *level = bytes_from(index, entry) ? tk_at(world, entry->first) : first_ready(world);
    TK_ASSERT(level->record.link.home == tk_ref_of(world, &world->live.ready));
    TK_ASSERT(!bytes_from(index, entry) || level->priority == entry->priority);
    for (size_t hops = 1; level->next_level; hops++) {
        tk_node *next = tk_at(world, level->next_level);
        if (next->priority < priority) {
            break;
        }
        level = next;
        if (hops % TK_LEVELS_PER_ENTRY == 0 && index->count < index->capacity) {
            tk_move(entry + 1, entry, bytes_from(index, entry));
            *entry = (tk_ready_entry){level->priority, tk_ref_of(world, level)};
            index->count++;
        }
    }
    return level;
}

static void forget_level(tk_world *world, int32_t priority) {
    tk_ready_index *index = &world->ready_index;
    tk_ready_entry *entry = first_entry_from(world, priority);
    if (bytes_from(index, entry) && entry->priority == priority) {
        tk_move(entry, entry + 1, bytes_from(index, entry + 1));
        index->count--;
    }
}
#endif

/* The first node of the lowest level whose priority is `priority` or more, or null. */
TK_INLINE tk_node *lowest_level_from(tk_world *world, int32_t priority) {
    tk_node *level = NULL;
    tk_node *next = first_ready(world);
    for (size_t hops = 0; next->priority >= priority; hops++) {
#if TK_READY_INDEX
        if (TK_UNLIKELY(hops == TK_LEVELS_PER_ENTRY)) {
            return search_with_index(world, priority);
        }
#endif
        level = next;
        if (!level->next_level) {
            break;
        }
        next = tk_at(world, level->next_level);
    }
    return level;
}

void tk_ready_insert_level(tk_world *world, tk_node *node) {
    TK_ASSERT(world->live.ready);
#if TK_READY_INDEX
    if (TK_UNLIKELY(world->ready_index.count)) {
        drop_outdated_entries(world);
    }
#endif
    tk_node *above = lowest_level_from(world, node->priority);
    tk_ref below = above ? above->next_level : tk_ref_of(world, first_ready(world));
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
        tk_node *above = lowest_level_from(world, node->priority + 1);
        TK_ASSERT(above && above->next_level == tk_ref_of(world, node));
#if TK_READY_INDEX
        if (TK_UNLIKELY(world->ready_index.count)) {
            forget_level(world, node->priority);
        }
#endif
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
