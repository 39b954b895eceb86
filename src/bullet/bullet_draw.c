/* tk_bullet_draw_list: where each bullet is, for the host to draw. */
#include "bullet_flight.h"

_Static_assert(sizeof(tk_bullet_sprite) == 24, "hosts describe this layout to a GPU");

#define BLOCKS_AT_ONCE (TK_BARE_METAL ? 1U : 4U)

typedef struct draw_pass {
    const tk_world *world;
    const tk_bullet_state *layer;
    const tk_bullet_filter *filter;
    uint32_t step[TK_MAX_BULLET_GROUPS]; /* the ticks of one frame on each clock */
} draw_pass;

TK_INLINE uint16_t sprite_flags(uint32_t state, int32_t age) {
    unsigned wait = state & TK_SHOT_IS_DELAYED ? TK_BULLET_DELAYED : TK_BULLET_FROZEN;
    return (uint16_t)((wait & (unsigned)(age >> 31)) |
                      (state & TK_SHOT_HAS_GRAZED ? TK_BULLET_GRAZED : 0));
}

/* For a bullet whose slot alone may not tell where it is. False if it is not to be drawn. */
static TK_NOT_INLINE bool draw_followed(const draw_pass *pass, uint32_t slot,
                                        tk_bullet_sprite *sprite) {
    tk_bullet bullet;
    tk_follow_bullet(pass->world, pass->layer, slot, &bullet, NULL);
    if (!bullet.type ||
        (pass->filter && !tk_filter_picks(pass->world, pass->layer, pass->filter, &bullet))) {
        return false;
    }
    int32_t before = bullet.age < 0 ? 0 : bullet.age - (int32_t)pass->step[bullet.clock];
    *sprite = (tk_bullet_sprite){tk_bullet_place(&bullet),
                                 tk_place_on_arc(&bullet, before),
                                 tk_type_record(pass->world, pass->layer, bullet.type)->sprite,
                                 tk_bullet_heading(&bullet),
                                 bullet.type,
                                 sprite_flags(bullet.state, bullet.age)};
    return true;
}

static TK_NOT_INLINE tk_angle heading_under_gravity(const tk_bullet_state *layer, uint32_t slot,
                                                    int32_t age) {
    tk_bullet bullet;
    tk_read_hot(layer, slot, 0, &bullet);
    tk_read_cold(layer, slot, &bullet);
    bullet.age = age;
    return tk_bullet_heading(&bullet);
}

TK_INLINE tk_angle heading_in_slot(const tk_bullet_state *layer, const uint32_t *cold,
                                   uint32_t slot, int32_t age) {
    if (TK_UNLIKELY(cold[TK_COLD_GRAVITY])) {
        return heading_under_gravity(layer, slot, age);
    }
    return tk_turned((tk_angle)cold[TK_COLD_HEADING_LIFE],
                     (int16_t)(cold[TK_COLD_THRUST_TURN] >> 16), age < 0 ? 0 : age);
}

/* `picks` has a bit for each bullet that must be followed. A `plain` block has none, has no filter,
 * and has room. Returns the new end of the sprites. */
TK_INLINE tk_bullet_sprite *draw_block(const draw_pass *pass, uint32_t first,
                                       const tk_block_places *places, unsigned picks,
                                       tk_bullet_sprite *restrict next, const tk_bullet_sprite *end,
                                       bool plain) {
    const tk_bullet_state *layer = pass->layer;
    const tk_bullet_type_record *types = tk_type_record(pass->world, layer, 1);
    const uint32_t *tags = tk_tag_at(layer, first);
    const uint32_t *cold = layer->cold + (size_t)first * TK_COLD_WORDS;
    const tk_bullet_filter *filter = plain ? NULL : pass->filter;
    for (uint32_t lane = 0; lane < TK_BULLET_LANES && (plain || next != end);
         lane++, cold += TK_COLD_WORDS) {
        uint32_t tag = tags[lane];
        tk_vec at = {places->x[lane], places->y[lane]};
        if (!plain && (picks >> lane & 1)) {
            next += draw_followed(pass, first + lane, next);
        } else if (tag &&
                   (!filter || tk_filter_takes(pass->world, layer, filter, tag >> TK_TAG_TYPE,
                                               (uint8_t)(tag >> TK_TAG_CLOCK), at))) {
            next->position = at;
            next->previous = (tk_vec){places->previous_x[lane], places->previous_y[lane]};
            next->sprite = types[(tag >> TK_TAG_TYPE) - 1].sprite;
            next->facing = heading_in_slot(layer, cold, first + lane, places->age[lane]);
            next->type = (tk_bullet_type)(tag >> TK_TAG_TYPE);
            next->flags = sprite_flags(tag >> TK_TAG_STATE, places->age[lane]);
            next++;
        }
    }
    return next;
}

static uint32_t ticks_in_frame(const tk_group_record *group) {
    tk_duration dt = group->dt;
    uint32_t ticks = dt.den > 1 ? dt.num / dt.den + (dt.num % dt.den > dt.den / 2) : dt.num;
    return !group->running ? 0 : ticks < TK_LONGEST_ARC ? ticks : TK_LONGEST_ARC;
}

static unsigned every_bullet_in(const tk_bullet_block *block) {
    unsigned picks = 0;
    for (size_t lane = 0; lane < TK_BULLET_LANES; lane++) {
        picks |= (unsigned)(block->tag[lane] != 0) << lane;
    }
    return picks;
}

size_t tk_bullet_draw_list(const tk_world *world, const tk_bullet_filter *filter,
                           tk_bullet_sprite *sprites, size_t capacity) {
    const tk_bullet_state *layer = tk_bullet_layer_of(world);
    if (!layer || !sprites) {
        return 0;
    }
    draw_pass pass = {world, layer, filter, {0}};
    for (uint32_t i = 0; i < layer->clock_count; i++) {
        pass.step[i] = layer->clocks[i].count ? ticks_in_frame(tk_clock_group(world, layer, i)) : 0;
    }
    tk_scan scan;
    tk_scan_begin(world, layer, &scan);
    bool settled = !tk_trail_span(world) && !layer->settling;
    bool scanned = !settled && tk_scan_for_changes(world, layer, &scan);
    tk_bullet_sprite *next = sprites;
    const tk_bullet_sprite *end = sprites + (capacity < layer->count ? capacity : layer->count);
    size_t blocks = TK_BULLET_BLOCKS(layer->slots);
    for (size_t first = 0; first < blocks && next != end; first += BLOCKS_AT_ONCE) {
        tk_block_places places[BLOCKS_AT_ONCE];
        uint8_t picks[BLOCKS_AT_ONCE] = {0};
        size_t count = blocks - first < BLOCKS_AT_ONCE ? blocks - first : BLOCKS_AT_ONCE;
        layer->kernel->place(&scan, pass.step, layer->blocks + first, count, places);
        if (scanned) {
            layer->kernel->scan(&scan, layer->blocks + first, count, picks);
        }
        for (size_t i = 0; i < count; i++) {
            uint32_t slot = (uint32_t)((first + i) * TK_BULLET_LANES);
            unsigned odd =
                settled || scanned ? picks[i] : every_bullet_in(layer->blocks + first + i);
            next = !odd && !filter && (size_t)(end - next) >= TK_BULLET_LANES
                       ? draw_block(&pass, slot, &places[i], 0, next, end, true)
                       : draw_block(&pass, slot, &places[i], odd, next, end, false);
        }
    }
    return (size_t)(next - sprites);
}
