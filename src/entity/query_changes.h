/* How the rest of the layer keeps the index of query_index.h true. */
#ifndef TICKLET_ENTITY_QUERY_CHANGES_H
#define TICKLET_ENTITY_QUERY_CHANGES_H

#include "attach.h"
#include "broad_phase.h"

#if !TK_BARE_METAL
#define TK_MOST_CHANGED 256

/* It starts the world's `entity_index`, and is valid while `entities_indexed` is set. */
typedef struct tk_query_index {
    /* The instant that it is for. */
    tk_time now;
    uint32_t loads;
    bool in_run_list;

    uint8_t scans; /* the searches that have done without it */
    bool built;
    tk_broad_phase broad; /* whose proxies are indexed by slot */
    uint32_t *has_proxy;  /* a bit for each slot */
    uint32_t *found;      /* a bit for each slot; all clear between searches */
    uint8_t *is_listed;   /* for each slot, whether it is in `changed` */
    uint32_t changed_count;
    tk_ref changed[TK_MOST_CHANGED]; /* the slots whose proxies may be wrong */
} tk_query_index;
#endif

TK_INLINE void tk_drop_query_index(tk_world *world) {
#if TK_BARE_METAL
    (void)world;
#else
    world->entities_indexed = false;
#endif
}

/* Call this for a new entity, and for a change to the place, shape or kind of `root`. */
TK_INLINE void tk_note_for_queries(tk_world *world, const tk_entity_record *root) {
#if TK_BARE_METAL
    (void)world;
    (void)root;
#else
    tk_query_index *index = world->entity_index;
    if (TK_LIKELY(!world->entities_indexed) || !index->built) {
        return;
    }
    for (const tk_entity_record *each = root; each; each = tk_next_descendant(world, root, each)) {
        if (index->changed_count == TK_MOST_CHANGED || index->now != world->live.now) {
            world->entities_indexed = false;
            return;
        }
        if (!index->is_listed[each->slot]) {
            index->is_listed[each->slot] = true;
            index->changed[index->changed_count++] = each->slot;
        }
    }
#endif
}

#endif
