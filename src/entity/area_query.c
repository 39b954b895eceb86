/* Finds the entities in a circle, in a box, or first along a ray. */
#include "area_query.h"

#include "query_index.h"
#include "shape.h"

#define MOST_QUERY_RADIUS TK_FIXED(16000)

/* With an index, a ray is searched in pieces of about this many pixels, nearest first. */
#define RAY_PIECE 128

typedef struct area_search {
    tk_search base;
    tk_mover circle;
    tk_box box;
    tk_entity_taker *take;
    void *context;
} area_search;

static bool keep_if_overlapping(area_search *search, const tk_entity_record *entity,
                                const tk_mover *area) {
    tk_collider collider;
    tk_mover mover;
    tk_mover_of(search->base.world, entity, &collider, &mover);
    return !tk_movers_overlap(area, &mover) ||
           search->take(search->context, tk_entity_handle(entity));
}

static bool meet_in_circle(tk_search *base, const tk_entity_record *entity,
                           const tk_bounds *bounds) {
    area_search *search = (area_search *)base;
    (void)bounds;
    return keep_if_overlapping(search, entity, &search->circle);
}

static void clip_span(int16_t *start, int16_t *size, int32_t low, int32_t high) {
    int32_t end = *start + *size < high ? *start + *size : high;
    *start = tk_clamp_pixel(*start > low ? *start : low);
    *size = tk_clamp_pixel(end - *start);
}

/* Only the part of the box near the entity is tested, so that no distance can wrap. */
static bool meet_in_box(tk_search *base, const tk_entity_record *entity, const tk_bounds *bounds) {
    area_search *search = (area_search *)base;
    tk_collider near = {.box = search->box};
    clip_span(&near.box.x, &near.box.width, bounds->left - 1, bounds->right + 2);
    clip_span(&near.box.y, &near.box.height, bounds->top - 1, bounds->bottom + 2);
    return keep_if_overlapping(search, entity, &(tk_mover){.collider = &near});
}

static tk_bounds bounds_of_line(tk_vec a, tk_vec b) {
    return (tk_bounds){tk_pixel(a.x < b.x ? a.x : b.x), tk_pixel(a.y < b.y ? a.y : b.y),
                       tk_pixel(a.x < b.x ? b.x : a.x), tk_pixel(a.y < b.y ? b.y : a.y)};
}

void tk_each_in_circle(const tk_world *world, tk_vec center, tk_fixed radius, uint32_t kinds,
                       tk_entity_taker *take, void *context) {
    if (radius < 0 || radius > MOST_QUERY_RADIUS) {
        tk_refuse(world, TK_E_FAULT, "tk_entities_in_circle", "the radius must be 0 to 16000");
        return;
    }
    tk_bounds area = tk_widen_bounds(bounds_of_line(center, center), tk_pixel(radius) + 1);
    area_search search = {.base = {world, area, kinds, meet_in_circle},
                          .circle = {.radius = radius, .from = center, .to = center},
                          .take = take,
                          .context = context};
    tk_search_entities(&search.base);
}

void tk_each_in_box(const tk_world *world, tk_box box, uint32_t kinds, tk_entity_taker *take,
                    void *context) {
    tk_bounds area = {box.x, box.y, tk_clamp_pixel(box.x + box.width),
                      tk_clamp_pixel(box.y + box.height)};
    area_search search = {
        .base = {world, area, kinds, meet_in_box}, .box = box, .take = take, .context = context};
    if (box.width < 0 || box.height < 0) {
        tk_refuse(world, TK_E_FAULT, "tk_entities_in_box", "the box's size is negative");
    } else if (box.width && box.height) {
        tk_search_entities(&search.base);
    }
}

typedef struct found_list {
    tk_entity *items;
    size_t count, capacity;
} found_list;

static bool add_to_found(void *context, tk_entity entity) {
    found_list *list = context;
    list->items[list->count++] = entity;
    return list->count < list->capacity;
}

static bool can_fill(const tk_world *world, const found_list *list, const char *call) {
    if (!list->items && list->capacity) {
        tk_refuse(world, TK_E_NULL, call, "found");
    }
    return list->items && list->capacity;
}

size_t tk_entities_in_circle(const tk_world *world, tk_vec center, tk_fixed radius, uint32_t kinds,
                             tk_entity *found, size_t capacity) {
    found_list list = {found, 0, capacity};
    if (can_fill(world, &list, "tk_entities_in_circle")) {
        tk_each_in_circle(world, center, radius, kinds, add_to_found, &list);
    }
    return list.count;
}

size_t tk_entities_in_box(const tk_world *world, tk_box box, uint32_t kinds, tk_entity *found,
                          size_t capacity) {
    found_list list = {found, 0, capacity};
    if (can_fill(world, &list, "tk_entities_in_box")) {
        tk_each_in_box(world, box, kinds, add_to_found, &list);
    }
    return list.count;
}

typedef struct ray_search {
    tk_search base;
    tk_mover ray;
    const tk_entity_record *first;
    int32_t share;
} ray_search;

static bool meet_on_ray(tk_search *base, const tk_entity_record *entity, const tk_bounds *bounds) {
    ray_search *search = (ray_search *)base;
    tk_collider collider;
    tk_mover mover;
    (void)bounds;
    tk_mover_of(base->world, entity, &collider, &mover);
    int32_t share = tk_sweep(&search->ray, &mover);
    if (share > 0 &&
        (share < search->share || (share == search->share && entity < search->first))) {
        search->first = entity;
        search->share = share;
    }
    return true;
}

static void search_ray(ray_search *search) {
    const tk_mover *ray = &search->ray;
    uint32_t length = (tk_gap(ray->from.x, ray->to.x) | tk_gap(ray->from.y, ray->to.y)) >> 16;
    tk_fixed piece = TK_FIXED_ONE;
    for (bool indexed = tk_searches_are_indexed(search->base.world); indexed && length > RAY_PIECE;
         length >>= 1) {
        piece >>= 1;
    }
    for (tk_fixed done = 0; done < TK_FIXED_ONE && search->share >= done << (TK_SWEEP_BITS - 16);
         done += piece) {
        tk_vec start = tk_vec_lerp(ray->from, ray->to, done);
        tk_vec end = tk_vec_lerp(ray->from, ray->to, done + piece);
        search->base.area = tk_widen_bounds(bounds_of_line(start, end), 1);
        tk_search_entities(&search->base);
    }
}

bool tk_cast_ray(const tk_world *world, tk_vec from, tk_vec to, uint32_t kinds, tk_ray_hit *hit) {
    if ((tk_gap(from.x, to.x) | tk_gap(from.y, to.y)) > TK_FIXED_MAX) {
        tk_refuse(world, TK_E_FAULT, "tk_cast_ray", "the ray spans 32768 pixels or more");
        return false;
    }
    ray_search search = {.base = {.world = world, .kinds = kinds, .meet = meet_on_ray},
                         .ray = {.from = from, .to = to},
                         .share = TK_WHOLE_SWEEP + 1};
    search_ray(&search);
    if (search.first && hit) {
        tk_collider collider;
        tk_mover mover;
        tk_contact_info where;
        tk_mover_of(world, search.first, &collider, &mover);
        tk_locate_contact(&search.ray, &mover, search.share, &where);
        int64_t length = tk_vec_distance(from, to);
        *hit = (tk_ray_hit){tk_entity_handle(search.first), where.point, where.normal,
                            (tk_fixed)(length * search.share >> TK_SWEEP_BITS)};
    }
    return search.first != NULL;
}
