/* The broad phase of collision: finds the entities whose swept boxes overlap in this step. It uses
 * the world's scratch memory, and holds nothing from one step to the next. */
#ifndef TICKLET_ENTITY_BROAD_PHASE_H
#define TICKLET_ENTITY_BROAD_PHASE_H

#include "contact_queue.h"
#include "entity_hooks.h"

/* In whole pixels, with all four edges included. */
typedef struct tk_bounds {
    int16_t left, top, right, bottom;
} tk_bounds;

TK_INLINE int16_t tk_clamp_pixel(int32_t pixel) {
    return (int16_t)(pixel < INT16_MIN ? INT16_MIN : pixel > INT16_MAX ? INT16_MAX : pixel);
}

/* Tests y first: in a crowd on a screen, that test is the likelier to fail. */
TK_INLINE bool tk_bounds_meet(const tk_bounds *a, const tk_bounds *b) {
#if TK_SMALL
    return a->top <= b->bottom && b->top <= a->bottom && a->left <= b->right && b->left <= a->right;
#else
    return (a->top <= b->bottom) & (b->top <= a->bottom) & (a->left <= b->right) &
           (b->left <= a->right);
#endif
}

typedef struct tk_point {
    int16_t x, y;
} tk_point;

TK_INLINE tk_point tk_pixel_of(const tk_position3 *position) {
    return (tk_point){tk_pixel(position->x), tk_pixel(position->y)};
}

/* What the broad phase knows of one entity. */
typedef struct tk_proxy {
    tk_bounds bounds;      /* around its box's whole path through the step */
    struct tk_proxy *next; /* of the same kind */
    tk_ref entity;
    uint16_t hits;
#if !TK_SMALL
    uint8_t level; /* of the grid's cell size */
#endif
} tk_proxy;

/* An entity near a hitter. */
typedef struct tk_candidate {
    tk_ref entity;
} tk_candidate;

/* A small world cannot hold enough entities for a grid to pay. */
#if !TK_SMALL
typedef struct tk_grid_entry {
    tk_bounds bounds;
    tk_ref entity;
    uint32_t row; /* the row of cells, packed with the kind and the level */
} tk_grid_entry;

typedef struct tk_grid {
    tk_grid_entry *entries;    /* in order of bucket */
    uint32_t *starts;          /* the first entry of each bucket, and then the end */
    uint32_t mask;             /* the number of buckets, less one */
    uint32_t counts[TK_KINDS]; /* proxies of each kind */
    uint16_t levels[TK_KINDS]; /* a bit for each in use; none for a kind that is not in the grid */
} tk_grid;
#endif

/* Each array has room for every entity. */
typedef struct tk_broad_phase {
    tk_proxy *proxies, *end;
    tk_candidate *candidates, *found; /* the start and end of tk_broad_find's result */
    tk_ref *spare_refs;               /* for the step's lists of attached and leaving entities */
    tk_ref *held;                     /* for its list of those with TK_COURSE_HELD */
    tk_ref spare_proxies;             /* how many there is room for, beyond one for each entity */
    tk_proxy *of_kind[TK_KINDS];      /* lists for target kinds; not set past the highest */
    uint16_t target_kinds;            /* the kinds that some entity may hit */
    uint16_t kinds;                   /* those whose lists are not empty */
#if !TK_SMALL
    uint16_t hits; /* of all the proxies together */
    tk_grid grid;
    tk_contact *contacts;
    size_t contact_room;
#endif
} tk_broad_phase;

void tk_broad_begin(const tk_world *world, tk_broad_phase *broad);

/* The span that a box sweeps along one axis. False if the coordinates wrap inside it. */
TK_INLINE bool tk_swept_span(int16_t from, int16_t to, int16_t offset, int16_t size, int16_t *low,
                             int16_t *high) {
    if (to < from) {
        int16_t lower = to;
        to = from;
        from = lower;
    }
    *low = from = (int16_t)(from + offset);
    *high = to = (int16_t)(to + offset + size);
    return from <= to;
}

TK_INLINE void tk_broad_list(tk_broad_phase *broad, tk_proxy *proxy, unsigned kind_index) {
    tk_proxy **list = &broad->of_kind[kind_index];
    proxy->next = *list;
    *list = proxy;
#if !TK_SMALL
    broad->grid.counts[kind_index]++;
#endif
}

/* Writes at `proxy` an entity that stayed in this box on its way from `previous` to `current`.
 * Returns the new end of the proxies, which the caller keeps in a register and gives to
 * tk_broad_index. */
TK_INLINE tk_proxy *tk_broad_add(tk_broad_phase *broad, tk_proxy *proxy,
                                 const tk_entity_record *entity, const tk_box *box, tk_ref ref) {
    tk_bounds *bounds = &proxy->bounds;
    tk_point from = tk_pixel_of(&entity->previous);
    tk_point to = tk_pixel_of(&entity->current);
    if (TK_UNLIKELY(
            !tk_swept_span(from.x, to.x, box->x, box->width, &bounds->left, &bounds->right) ||
            !tk_swept_span(from.y, to.y, box->y, box->height, &bounds->top, &bounds->bottom))) {
        return proxy;
    }
    proxy->entity = ref;
    proxy->hits = entity->hits;
#if !TK_SMALL
    broad->hits |= entity->hits;
#endif
    if (entity->kind & broad->target_kinds) {
        tk_broad_list(broad, proxy, entity->kind_index);
    }
    return proxy + 1;
}

/* After the last tk_broad_add. */
void tk_broad_index(tk_broad_phase *broad, tk_proxy *end);

/* Returns the first proxy, from `hitter` on, that is near entities of kinds that it hits, or else
 * `end`. Those entities are listed from `candidates` to `found`, in no set order. The list may
 * include the hitter itself. */
tk_proxy *tk_broad_find(tk_broad_phase *broad, tk_proxy *hitter);

#endif
