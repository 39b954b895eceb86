/* The bullet layer's part of the validator. */
#include "bullet_pool.h"
#include "core/debug/validate.h"

#ifdef TK_CHECKED
static bool validate_bullet_arrays(tk_validator *check, const tk_bullet_state *layer) {
    const tk_world *world = check->world;
    if (!tk_ensure(check,
                   layer->type_count <= TK_MAX_BULLET_TYPES &&
                       layer->clock_count <= TK_MAX_BULLET_GROUPS &&
                       layer->slots <= TK_BULLET_SLOTS(world->max_bullets) &&
                       layer->count <= world->max_bullets && !layer->orders == !layer->order_count,
                   layer, "the bullets' counts are out of range") ||
        !tk_ensure(check, !layer->settling && !layer->queued, layer,
                   "bullets are being settled in an idle world")) {
        return false;
    }
#if !TK_BARE_METAL
    (void)tk_ensure(check, world->live.bullet_blocks == TK_BULLET_BLOCKS(layer->slots), layer,
                    "a snapshot would miss some bullets");
#endif
    (void)tk_claim_block(check, layer->types, layer->type_count * sizeof(tk_bullet_type_record),
                         "the types of bullet have been freed");
    if (layer->orders) {
        (void)tk_claim_block(check, layer->orders, layer->order_count * sizeof(tk_bullet_order),
                             "the orders to bullets have been freed");
    }
    for (uint32_t i = 0; i < layer->clock_count; i++) {
        if (layer->clocks[i].count) {
            (void)tk_valid_record(check, TK_POOL_GROUPS, layer->clocks[i].group, 0,
                                  "bullets have outlasted their group");
        }
    }
    return !check->fault;
}

static bool validate_slot(tk_validator *check, const tk_bullet_state *layer, uint32_t slot) {
    const tk_world *world = check->world;
    tk_bullet bullet;
    tk_read_hot(layer, slot, 0, &bullet);
    if (!tk_ensure(check,
                   slot < layer->slots && tk_is_bullet_type(layer, bullet.type) &&
                       bullet.clock < layer->clock_count && layer->clocks[bullet.clock].count,
                   layer, "a bullet has no type or no group")) {
        return false;
    }
    const tk_bullet_type_record *type = tk_type_record(world, layer, bullet.type);
    tk_read_hot(layer, slot, tk_clock_group(world, layer, bullet.clock)->now, &bullet);
    tk_ensure_unless_loaded(check,
                            tk_trail_span(world) ||
                                (bullet.age < bullet.due && !(bullet.state & TK_SHOT_UNSETTLED)),
                            layer, "a settling has passed over a bullet");
    return tk_ensure(check,
                     bullet.due > 0 && bullet.due <= TK_LONGEST_ARC &&
                         tk_magnitude(bullet.velocity.x) <= type->most_speed &&
                         tk_magnitude(bullet.velocity.y) <= type->most_speed &&
                         (uint8_t)*tk_tag_at(layer, slot) == tk_fold_kinds(type->hits),
                     layer, "a scan could miss a bullet's contact");
}

void tk_validate_bullets(tk_validator *check) {
    const tk_world *world = check->world;
    const tk_bullet_state *layer =
        tk_claim_block(check, tk_entity_layer_of(world)->bullets, sizeof *layer,
                       "the bullets have lost their state");
    if (!layer || !validate_bullet_arrays(check, layer)) {
        return;
    }
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < TK_BULLET_BLOCKS(layer->slots) * TK_BULLET_LANES; slot++) {
        if (*tk_tag_at(layer, slot) && !validate_slot(check, layer, slot)) {
            return;
        }
        count += *tk_tag_at(layer, slot) != 0;
    }
    uint32_t of_types = 0;
    uint32_t of_clocks = 0;
    for (uint32_t type = 1; type <= layer->type_count; type++) {
        of_types += tk_type_record(world, layer, type)->count;
    }
    for (uint32_t i = 0; i < layer->clock_count; i++) {
        of_clocks += layer->clocks[i].count;
    }
    (void)tk_ensure(check, count == layer->count && count == of_types && count == of_clocks, layer,
                    "the count of bullets is wrong");
    (void)tk_ensure(check, layer->slots - count <= count / 8, layer, "the bullets are not packed");
}
#endif
