/* The broad phase: which entities' paths through this step come near each other. It lives in the
 * world's scratch memory, and holds nothing from one step to the next. */
#ifndef TICKLET_ENTITY_BROAD_H
#define TICKLET_ENTITY_BROAD_H

#include "layer.h"

/* In whole pixels, with all four edges included. */
typedef struct tk_bounds {
    int16_t left, top, right, bottom;
} tk_bounds;

typedef struct tk_proxy {
    tk_bounds bounds;
    struct tk_proxy *next; /* of the same kind */
    tk_ref entity;
    uint16_t hits;
#if !TK_SMALL
    uint8_t level;
#endif
} tk_proxy;

typedef struct tk_candidate {
    tk_ref entity;
    uint16_t time; /* of the contact, in 65536ths of the step */
} tk_candidate;

/* A small world cannot hold enough entities for a grid to pay. */
#if !TK_SMALL
typedef struct tk_grid_entry {
    tk_bounds bounds;
    tk_ref entity;
    uint32_t row; /* with its kind and level */
} tk_grid_entry;

typedef struct tk_grid {
    tk_grid_entry *entries; /* in order of bucket */
    uint32_t *starts;       /* of each bucket, and then the end */
    uint32_t mask;
    uint32_t counts[TK_KINDS];
    uint16_t levels[TK_KINDS]; /* a bit for each in use; none for a kind that is not in the grid */
} tk_grid;
#endif

/* Each array has room for every entity. */
typedef struct tk_broad {
    tk_proxy *proxies, *end;
    tk_candidate *candidates;
    tk_ref *noted; /* for the step's own lists */
    tk_proxy *of_kind[TK_KINDS];
    uint16_t kinds, hits; /* of all the proxies together */
#if !TK_SMALL
    tk_grid grid;
#endif
} tk_broad;

void tk_broad_begin(const tk_world *world, tk_broad *broad);

TK_INLINE void tk_swept_span(tk_fixed from, tk_fixed to, int16_t offset, int16_t size, int16_t *low,
                             int16_t *high) {
    *low = (int16_t)(tk_fixed_floor(from < to ? from : to) + offset);
    *high = (int16_t)(tk_fixed_floor(from < to ? to : from) + offset + size);
}

/* False if it has no box, or lies across the end of the coordinates. */
TK_INLINE bool tk_broad_add(const tk_world *world, tk_broad *broad,
                            const tk_entity_record *entity) {
    tk_proxy *proxy = broad->end;
    tk_bounds *bounds = &proxy->bounds;
    const tk_box *box = &entity->box;
    tk_swept_span(entity->previous.x, entity->settled.x, box->x, box->width, &bounds->left,
                  &bounds->right);
    tk_swept_span(entity->previous.y, entity->settled.y, box->y, box->height, &bounds->top,
                  &bounds->bottom);
    if (!box->width || !box->height || bounds->right < bounds->left ||
        bounds->bottom < bounds->top) {
        return false;
    }
    proxy->entity = tk_ref_of(world, entity);
    proxy->hits = entity->hits;
    broad->hits |= entity->hits;
    if (entity->kind) {
        proxy->next = broad->of_kind[entity->kind_index];
        broad->of_kind[entity->kind_index] = proxy;
        broad->kinds |= entity->kind;
#if !TK_SMALL
        broad->grid.counts[entity->kind_index]++;
#endif
    }
    broad->end++;
    return true;
}

/* After the last tk_broad_add. */
void tk_broad_index(tk_broad *broad);

/* Writes to the candidates each entity near this one and of a kind that it hits, which may include
 * itself, in no set order. Returns the end of them. */
tk_candidate *tk_broad_find(const tk_broad *broad, const tk_proxy *hitter);

/* Finds and settles every contact. */
void tk_collide(tk_world *world, tk_broad *broad);

#endif
