/* Builds and searches the index for queries. */
#include "query_index.h"

#include "body.h"
#include "query_changes.h"
#include "shape.h"

tk_bounds tk_bounds_now(const tk_world *world, const tk_entity_record *entity) {
    tk_box spare;
    const tk_box *box = tk_entity_bounds(entity, &spare);
    tk_position3 at = tk_position3_of(world, entity);
    int32_t left = tk_pixel(at.x) + box->x;
    int32_t top = tk_pixel(at.y) + box->y;
    return (tk_bounds){tk_clamp_pixel(left), tk_clamp_pixel(top), tk_clamp_pixel(left + box->width),
                       tk_clamp_pixel(top + box->height)};
}

/* Returns whether to go on. */
static bool search_slot(tk_search *search, uint32_t slot) {
    const tk_world *world = search->world;
    const tk_entity_record *entity = tk_entity_at(world, (tk_ref)slot);
    if (!tk_entity_exists(entity) || (search->kinds && !(entity->kind & search->kinds)) ||
        (entity->state & TK_IS_DESTROYED) || (entity->flags & TK_FLAG_INTANGIBLE) ||
        !tk_has_hit_shape(entity) || tk_is_covered(world, tk_at(world, entity->group))) {
        return true;
    }
    tk_bounds bounds = tk_bounds_now(world, entity);
    return !tk_bounds_meet(&bounds, &search->area) || search->meet(search, entity, &bounds);
}

static void search_every_slot(tk_search *search) {
    TK_EACH_SLOT_FROM (slot, search->world, TK_ENTITIES(search->world), 0) {
        if (!search_slot(search, slot)) {
            return;
        }
    }
}

#if TK_BARE_METAL
bool tk_searches_are_indexed(const tk_world *world) {
    (void)world;
    return false;
}

void tk_search_entities(tk_search *search) {
    search_every_slot(search);
}
#else
enum {
    FEWEST_FOR_INDEX = 64,
    SCANS_BEFORE_INDEX = 3, /* building it costs about as much as these */
    PROXY_MARGIN = 8        /* pixels, so that a short move leaves a proxy right */
};

_Static_assert(sizeof(tk_query_index) + 2 * sizeof(uint32_t) <= TK_ENTITY_INDEX_HEAD &&
                   sizeof(tk_proxy) + sizeof(tk_candidate) + sizeof(tk_grid_entry) +
                           2 * sizeof(uint32_t) + 2 <=
                       TK_ENTITY_INDEX_SIZE,
               "raise the sizes in entity_sizes.h");

static void lay_out_index(const tk_world *world, tk_query_index *index) {
    size_t room = TK_ENTITIES(world)->capacity;
    tk_broad_phase *broad = &index->broad;
    tk_fill(broad, 0, sizeof *broad);
    broad->target_kinds = broad->hits = UINT16_MAX;
    broad->proxies = (tk_proxy *)(void *)(index + 1);
    broad->candidates = (tk_candidate *)(void *)(broad->proxies + room);
    broad->grid.entries = (tk_grid_entry *)(void *)(broad->candidates + room);
    broad->grid.starts = (uint32_t *)(void *)(broad->grid.entries + room);
    index->found = broad->grid.starts + 2 * room;
    index->has_proxy = index->found + room / 32 + 1;
    index->is_listed = (uint8_t *)(index->has_proxy + room / 32 + 1);
    tk_fill(index->found, 0, 2 * (room / 32 + 1) * sizeof *index->found + room);
}

/* An entity with no kind shares the first kind's list. A proxy's `hits` says which list it is in.
 */
static void build_index(const tk_world *world, tk_query_index *index) {
    tk_broad_phase *broad = &index->broad;
    lay_out_index(world, index);
    TK_EACH_SLOT_FROM (slot, world, TK_ENTITIES(world), 0) {
        const tk_entity_record *entity = tk_entity_at(world, (tk_ref)slot);
        tk_proxy *proxy = &broad->proxies[slot];
        if (tk_record_live(&entity->record) && tk_has_hit_shape(entity)) {
            proxy->bounds = tk_widen_bounds(tk_bounds_now(world, entity), PROXY_MARGIN);
            proxy->entity = (tk_ref)(slot + 1);
            proxy->hits = (uint16_t)(1U << entity->kind_index);
            index->has_proxy[slot / 32] |= 1U << slot % 32;
            tk_broad_list(broad, proxy, entity->kind_index);
        }
    }
    tk_broad_index(broad, broad->proxies + TK_ENTITIES(world)->used);
    index->changed_count = 0;
    index->built = true;
}

static bool index_is_current(const tk_world *world) {
    const tk_query_index *index = world->entity_index;
    return world->entities_indexed && index->now == world->live.now &&
           index->loads == world->loads && index->in_run_list == world->in_run_list;
}

bool tk_searches_are_indexed(const tk_world *world) {
    return index_is_current(world) && ((const tk_query_index *)world->entity_index)->built;
}

/* Null if this search is to do without. */
static tk_query_index *index_for_search(const tk_world *world) {
    tk_query_index *index = world->entity_index;
    if (TK_ENTITIES(world)->used - tk_shelved_count(TK_ENTITIES(world)) < FEWEST_FOR_INDEX) {
        return NULL;
    }
    if (!index_is_current(world)) {
        index->now = world->live.now;
        index->loads = world->loads;
        index->in_run_list = world->in_run_list;
        index->scans = 0;
        index->built = false;
        ((tk_world *)tk_at(world, 0))->entities_indexed = true;
    }
    if (!index->built && index->scans++ == SCANS_BEFORE_INDEX) {
        build_index(world, index);
    }
    return index->built ? index : NULL;
}

static bool proxy_serves(const tk_query_index *index, const tk_entity_record *entity,
                         const tk_bounds *bounds) {
    const tk_proxy *proxy = &index->broad.proxies[entity->slot];
    return (index->has_proxy[entity->slot / 32] >> entity->slot % 32 & 1) &&
           proxy->hits == 1U << entity->kind_index && bounds->left >= proxy->bounds.left &&
           bounds->right <= proxy->bounds.right && bounds->top >= proxy->bounds.top &&
           bounds->bottom <= proxy->bounds.bottom;
}

/* The words of `found` that have a bit set lie from `low` to `high`. */
typedef struct word_range {
    uint32_t low, high;
} word_range;

TK_INLINE void mark_found(tk_query_index *index, word_range *words, uint32_t slot) {
    index->found[slot / 32] |= 1U << slot % 32;
    words->low = slot / 32 < words->low ? slot / 32 : words->low;
    words->high = slot / 32 > words->high ? slot / 32 : words->high;
}

/* An entity leaves the list once its proxy is seen to be right after all. */
static void find_among_changed(const tk_search *search, tk_query_index *index, word_range *words) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < index->changed_count; i++) {
        tk_ref slot = index->changed[i];
        const tk_entity_record *entity = tk_entity_at(search->world, slot);
        bool astray = tk_record_live(&entity->record) && tk_has_hit_shape(entity);
        if (astray) {
            tk_bounds bounds = tk_bounds_now(search->world, entity);
            astray = !proxy_serves(index, entity, &bounds);
            if (astray && tk_bounds_meet(&bounds, &search->area)) {
                mark_found(index, words, slot);
            }
        }
        index->is_listed[slot] = astray;
        index->changed[kept] = slot;
        kept += astray;
    }
    index->changed_count = kept;
}

static void find_in_index(const tk_search *search, tk_query_index *index, word_range *words) {
    tk_broad_phase *broad = &index->broad;
    tk_proxy probe = {.bounds = search->area,
                      .hits = search->kinds ? (uint16_t)search->kinds : UINT16_MAX};
    broad->end = &probe + 1;
    if (tk_broad_find(broad, &probe) == &probe) {
        for (const tk_candidate *near = broad->candidates; near != broad->found; near++) {
            mark_found(index, words, near->entity - 1U);
        }
    }
    broad->end = NULL;
}

void tk_search_entities(tk_search *search) {
    tk_query_index *index = index_for_search(search->world);
    if (!index) {
        search_every_slot(search);
        return;
    }
    word_range words = {UINT32_MAX, 0};
    find_among_changed(search, index, &words);
    find_in_index(search, index, &words);
    bool more = true;
    for (uint32_t word = words.low; word <= words.high; word++) {
        uint32_t slot = word * 32;
        for (uint32_t bits = index->found[word]; bits && more; bits >>= 1, slot++) {
            more = !(bits & 1) || search_slot(search, slot);
        }
        index->found[word] = 0;
    }
}
#endif
