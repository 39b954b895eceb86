/* The broad phase of collision. Proxies are listed by kind, so kinds that cannot meet are never
 * compared. A numerous kind also goes into a hashed grid with several levels of cell size. Each
 * proxy lies in the cell of its top left corner, at the first level whose cells are as big as it
 * is. */
#include "broad_phase.h"

#if TK_SMALL
#define GRID_BYTES 0
#else
#define GRID_BYTES (sizeof(tk_grid_entry) + 2 * sizeof(uint32_t) + sizeof(tk_contact))
#endif

_Static_assert(sizeof(tk_proxy) + sizeof(tk_candidate) + 2 * sizeof(tk_ref) + GRID_BYTES <=
                   TK_ENTITY_SCRATCH_SIZE,
               "raise the size in entity_sizes.h");

void tk_broad_begin(const tk_world *world, tk_broad_phase *broad) {
    const tk_pool *pool = TK_ENTITIES(world);
    size_t slots = TK_ENTITY_SCRATCH_SLOTS((size_t)pool->capacity);
    size_t spare = slots - pool->used;
    broad->spare_proxies =
        (tk_ref)(spare < world->live.knot_count ? spare : world->live.knot_count);
    tk_ref room = (tk_ref)(pool->used + broad->spare_proxies);
    tk_proxy **list = broad->of_kind;
    broad->target_kinds = tk_entity_layer_of(world)->target_kinds;
    for (uint16_t kinds = broad->target_kinds; kinds; kinds >>= 1) {
        *list++ = NULL;
    }
    broad->proxies = world->layer_hosts[TK_LAYER_ENTITY].data;
    broad->candidates = (tk_candidate *)(void *)(broad->proxies + room);
    broad->spare_refs = (tk_ref *)(void *)(broad->candidates + room);
    broad->held = broad->spare_refs + room;
#if !TK_SMALL
    broad->hits = 0;
    tk_fill(&broad->grid, 0, sizeof broad->grid);
    broad->grid.entries = (tk_grid_entry *)(void *)(broad->held + room);
    broad->grid.starts = (uint32_t *)(void *)(broad->grid.entries + room);
    broad->contacts = (tk_contact *)(void *)(broad->grid.starts + 2 * (size_t)room);
    size_t taken = (size_t)((char *)broad->contacts - (char *)broad->proxies);
    broad->contact_room = (slots * TK_ENTITY_SCRATCH_SIZE - taken) / sizeof(tk_contact);
#endif
}

TK_INLINE tk_candidate *find_in_list(const tk_proxy *proxy, const tk_bounds *area,
                                     tk_candidate *out) {
#if TK_SMALL
    const tk_bounds *bounds = area; /* lists are short, and most tests end at the first edge */
#else
    const tk_bounds *bounds = &(tk_bounds){area->left, area->top, area->right, area->bottom};
#endif
    for (; proxy; proxy = proxy->next) {
        if (TK_UNLIKELY(tk_bounds_meet(bounds, &proxy->bounds))) {
            out++->entity = proxy->entity;
        }
    }
    return out;
}

#if !TK_SMALL
#define FEWEST_FOR_GRID 24
#define FIRST_CELL_BITS 5

static uint32_t cell_of(int32_t pixel, unsigned level) {
    return (uint32_t)(pixel < -0x8000 ? 0 : pixel + 0x8000) >> (FIRST_CELL_BITS + level);
}

static uint32_t row_key(unsigned kind, unsigned level, uint32_t row) {
    return (kind << 4 | level) << 16 | row;
}

/* The cells of a row have buckets side by side, so one look-up serves several. */
static uint32_t bucket_of(const tk_grid *grid, uint32_t key, uint32_t column) {
    uint32_t hash = key * 0x9E3779B1U;
    hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
    return ((hash ^ hash >> 13) + column) & grid->mask;
}

static uint8_t level_for(const tk_bounds *bounds) {
    int extent = (bounds->right - bounds->left) | (bounds->bottom - bounds->top);
    uint8_t level = 0;
    while (extent >> (FIRST_CELL_BITS + level)) {
        level++;
    }
    return level;
}

/* A counting sort: the first pass counts each bucket, and the second fills it from its end. */
static void sort_kind_into_grid(tk_broad_phase *broad, unsigned kind, bool fill) {
    tk_grid *grid = &broad->grid;
    for (tk_proxy *proxy = broad->of_kind[kind]; proxy; proxy = proxy->next) {
        unsigned level = proxy->level = fill ? proxy->level : level_for(&proxy->bounds);
        uint32_t key = row_key(kind, level, cell_of(proxy->bounds.top, level));
        uint32_t *start = &grid->starts[bucket_of(grid, key, cell_of(proxy->bounds.left, level))];
        if (fill) {
            grid->entries[--*start] = (tk_grid_entry){proxy->bounds, proxy->entity, key};
        } else {
            ++*start;
            grid->levels[kind] |= (uint16_t)(1U << level);
        }
    }
}

static bool wants_grid(const tk_broad_phase *broad, unsigned kind) {
    return (broad->hits >> kind & 1) && broad->grid.counts[kind] >= FEWEST_FOR_GRID;
}

static void build_grid(tk_broad_phase *broad) {
    tk_grid *grid = &broad->grid;
    uint32_t total = 0;
    for (unsigned kind = 0; kind < TK_KINDS; kind++) {
        total += wants_grid(broad, kind) ? grid->counts[kind] : 0;
    }
    if (!total) {
        return;
    }
    uint32_t buckets = 1; /* under twice the total, which leaves room for the last start */
    while (buckets < total) {
        buckets *= 2;
    }
    grid->mask = buckets - 1;
    tk_fill(grid->starts, 0, (buckets + 1) * sizeof *grid->starts);
    for (unsigned kind = 0; kind < TK_KINDS; kind++) {
        if (wants_grid(broad, kind)) {
            sort_kind_into_grid(broad, kind, false);
        }
    }
    for (uint32_t i = 1; i <= buckets; i++) {
        grid->starts[i] += grid->starts[i - 1];
    }
    for (unsigned kind = 0; kind < TK_KINDS; kind++) {
        if (wants_grid(broad, kind)) {
            sort_kind_into_grid(broad, kind, true);
        }
    }
}

static tk_candidate *find_in_buckets(const tk_grid *grid, uint32_t first, uint32_t end,
                                     uint32_t key, tk_bounds bounds, tk_candidate *out) {
    const tk_grid_entry *stop = grid->entries + grid->starts[end];
    for (const tk_grid_entry *entry = grid->entries + grid->starts[first]; entry < stop; entry++) {
        if ((entry->row == key) & tk_bounds_meet(&bounds, &entry->bounds)) {
            out++->entity = entry->entity;
        }
    }
    return out;
}

/* False, having found nothing, if the area is so big that the kind's list is quicker. */
static bool find_in_grid(const tk_grid *grid, unsigned kind, tk_bounds bounds,
                         tk_candidate **end_of_found) {
    tk_candidate *out = *end_of_found;
    for (unsigned level = 0; grid->levels[kind] >> level; level++) {
        if (!(grid->levels[kind] >> level & 1)) {
            continue;
        }
        int32_t reach = (1 << (FIRST_CELL_BITS + level)) - 1;
        uint32_t column = cell_of(bounds.left - reach, level);
        uint32_t columns = cell_of(bounds.right, level) - column + 1;
        uint32_t row = cell_of(bounds.top - reach, level);
        uint32_t last_row = cell_of(bounds.bottom, level);
        if (columns * (last_row - row + 1) > grid->counts[kind]) {
            return false;
        }
        for (; row <= last_row; row++) {
            uint32_t key = row_key(kind, level, row);
            uint32_t first = bucket_of(grid, key, column);
            uint32_t end = first + columns;
            if (end > grid->mask + 1) {
                out = find_in_buckets(grid, 0, end & grid->mask, key, bounds, out);
                end = grid->mask + 1;
            }
            out = find_in_buckets(grid, first, end, key, bounds, out);
        }
    }
    *end_of_found = out;
    return true;
}
#endif

void tk_broad_index(tk_broad_phase *broad, tk_proxy *end) {
    TK_ASSERT(end >= broad->proxies && (void *)end <= (void *)broad->candidates);
    tk_proxy *const *list = broad->of_kind;
    broad->end = end;
    broad->kinds = 0;
    for (uint16_t kind = 1; kind && kind <= broad->target_kinds; kind = (uint16_t)(kind << 1)) {
        if (*list++) {
            broad->kinds |= kind;
        }
    }
#if !TK_SMALL
    build_grid(broad);
#endif
}

TK_INLINE tk_candidate *find_in_kind(const tk_broad_phase *broad, tk_proxy *const *list,
                                     const tk_bounds *area, tk_candidate *out) {
#if TK_SMALL
    (void)broad;
#else
    unsigned kind = (unsigned)(list - broad->of_kind);
    if (broad->grid.levels[kind] && find_in_grid(&broad->grid, kind, *area, &out)) {
        return out;
    }
#endif
    return find_in_list(*list, area, out);
}

tk_proxy *tk_broad_find(tk_broad_phase *broad, tk_proxy *hitter) {
    tk_candidate *first = broad->candidates;
    for (; hitter != broad->end; hitter++) {
        tk_candidate *out = first;
        tk_proxy *const *list = broad->of_kind;
        for (uint16_t kinds = hitter->hits & broad->kinds; kinds; kinds >>= 1, list++) {
            if (kinds & 1) {
                out = find_in_kind(broad, list, &hitter->bounds, out);
            }
        }
        /* A hitter that hits its own kind always finds itself. */
        if (out != first && (out != first + 1 || first->entity != hitter->entity)) {
            broad->found = out;
            break;
        }
    }
    return hitter;
}
