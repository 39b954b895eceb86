/* Draws layers in order of baseline, and finds the entity that is in front at a point. The world's
 * lists keep the order of joining. Only the host's draw list is sorted. */
#include "draw_order.h"

#include "body.h"
#include "core/state/rules.h"
#include "entity_checks.h"
#include "entity_hooks.h"
#include "shape.h"

static bool has_baseline_order(const tk_world *world, unsigned layer) {
    return tk_entity_layer_of(world)->baseline_layers >> layer & 1;
}

/* An entity takes the baseline of a parent on its layer, so nothing comes between the two. */
static int32_t baseline_of(const tk_world *world, const tk_entity_record *entity) {
    const tk_entity_record *parent = tk_entity_parent_of(world, entity);
    for (; parent && parent->layer == entity->layer; parent = tk_entity_parent_of(world, entity)) {
        entity = parent;
    }
    return tk_pixel(tk_position3_of(world, entity).y) + entity->extent.y + entity->extent.height;
}

/* The handles with which the sprites of one layer begin. During the sort, each generation holds the
 * sprite's first place instead, which breaks ties. */
typedef struct sprite_run {
    const tk_world *world;
    char *first;
    size_t stride;
} sprite_run;

static tk_entity *handle_in_run(const sprite_run *run, size_t index) {
    return (tk_entity *)(void *)(run->first + index * run->stride);
}

static const tk_entity_record *entity_in_run(const sprite_run *run, size_t index) {
    return tk_entity_at(run->world, (tk_ref)handle_in_run(run, index)->slot);
}

static bool is_drawn_before(const sprite_run *run, size_t a, size_t b) {
    int32_t lower = baseline_of(run->world, entity_in_run(run, b)) -
                    baseline_of(run->world, entity_in_run(run, a));
    return lower ? lower > 0
                 : handle_in_run(run, a)->generation < handle_in_run(run, b)->generation;
}

static void swap_in_run(const sprite_run *run, size_t a, size_t b) {
    tk_entity kept = *handle_in_run(run, a);
    *handle_in_run(run, a) = *handle_in_run(run, b);
    *handle_in_run(run, b) = kept;
}

static void sift_down_run(const sprite_run *run, size_t root, size_t count) {
    for (size_t child = 2 * root + 1; child < count; root = child, child = 2 * root + 1) {
        child += child + 1 < count && is_drawn_before(run, child, child + 1);
        if (!is_drawn_before(run, root, child)) {
            return;
        }
        swap_in_run(run, root, child);
    }
}

/* A heapsort, which needs no memory. */
static void sort_run(const sprite_run *run, size_t count) {
    for (size_t i = 0; i < count; i++) {
        handle_in_run(run, i)->generation = (uint32_t)i;
    }
    for (size_t root = count / 2; root-- > 0;) {
        sift_down_run(run, root, count);
    }
    while (count-- > 1) {
        swap_in_run(run, 0, count);
        sift_down_run(run, 0, count);
    }
}

static void sort_by_baseline(const tk_world *world, void *sprites, size_t count, size_t size) {
    sprite_run run = {world, sprites, size};
    for (size_t length = 0; count; count -= length, run.first += length * size) {
        uint8_t layer = entity_in_run(&run, 0)->layer;
        for (length = 1; length < count && entity_in_run(&run, length)->layer == layer; length++) {
        }
        if (has_baseline_order(world, layer)) {
            sort_run(&run, length);
        }
    }
}

void tk_set_baseline_layers(tk_entity_state *layer, uint16_t layers) {
    layer->baseline_layers = layers;
    layer->sort_sprites = layers ? sort_by_baseline : NULL;
}

tk_status tk_set_baseline_order(tk_world *world, int layer, bool on) {
    static const char call[] = "tk_set_baseline_order";
    if (tk_draw_layer_fault(layer)) {
        return tk_refuse(world, TK_E_FAULT, call, tk_draw_layer_fault(layer));
    }
    tk_entity_state *state = tk_entity_layer_require(world, call);
    if (!state) {
        return TK_ERR_CAPACITY;
    }
    unsigned others = state->baseline_layers & ~(1U << layer);
    tk_set_baseline_layers(state, (uint16_t)(others | (unsigned)on << layer));
    return TK_OK;
}

bool tk_baseline_order(const tk_world *world, int layer) {
    return tk_entity_layer_of(world) && !tk_draw_layer_fault(layer) &&
           has_baseline_order(world, (unsigned)layer);
}

/* No pushed scene covers it, and neither it nor an ancestor is hidden. */
static bool can_be_pointed_at(const tk_world *world, const tk_entity_record *entity) {
    bool covered = tk_is_covered(world, tk_at(world, entity->group));
    while (entity && !(entity->flags & TK_FLAG_HIDDEN)) {
        entity = tk_entity_parent_of(world, entity);
    }
    return !covered && !entity;
}

static bool shape_covers_point(const tk_world *world, const tk_entity_record *entity,
                               tk_vec point) {
    if (entity->flags & TK_IS_ROUND) {
        return tk_geometry_of(world)->covers_point(world, entity, point);
    }
    tk_vec within = tk_vec_sub(point, tk_entity_position(world, tk_entity_handle(entity)));
    int32_t x = tk_fixed_floor(within.x) - entity->box.x;
    int32_t y = tk_fixed_floor(within.y) - entity->box.y;
    return x >= 0 && x < entity->box.width && y >= 0 && y < entity->box.height;
}

/* `later` joined their layer after `earlier`. */
static bool is_in_front(const tk_world *world, const tk_entity_record *later,
                        const tk_entity_record *earlier) {
    if (has_baseline_order(world, later->layer)) {
        return baseline_of(world, later) >= baseline_of(world, earlier);
    }
    return tk_has_rule(world, TK_RULE_FRONTMOST_ENTITY) || later->slot > earlier->slot;
}

tk_entity tk_frontmost_entity(const tk_world *world, tk_vec point, uint32_t kinds,
                              tk_entity_filter *filter) {
    const tk_entity_state *state = tk_entity_layer_of(world);
    const tk_entity_record *found = NULL;
    for (size_t layer = TK_DRAW_LAYER_COUNT; state && !found && layer-- > 0;) {
        TK_EACH_LINK (link, world, state->drawn[layer]) {
            const tk_entity_record *entity = TK_CONTAINER(link, tk_entity_record, record.link);
            if ((!kinds || (entity->kind & kinds)) && shape_covers_point(world, entity, point) &&
                can_be_pointed_at(world, entity) && (!found || is_in_front(world, entity, found)) &&
                (!filter || filter(world, tk_entity_handle(entity)))) {
                found = entity;
            }
        }
    }
    return tk_entity_handle(found);
}

tk_entity tk_entity_at_point(const tk_world *world, tk_vec point, uint32_t kinds) {
    return tk_frontmost_entity(world, point, kinds, NULL);
}
