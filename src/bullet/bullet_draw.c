/* tk_bullet_draw_list: where each bullet is, for the host to draw. */
#include "bullet_flight.h"

_Static_assert(sizeof(tk_bullet_sprite) == 24, "hosts describe this layout to a GPU");

typedef struct draw_pass {
    const tk_world *world;
    const tk_bullet_state *layer;
    const tk_bullet_filter *filter;
    tk_bullet_sprite *next, *end;
    uint32_t slot; /* those before it are done */
    const uint32_t *now;
    uint16_t step_ticks[TK_MAX_BULLET_GROUPS]; /* of one frame on each clock */
} draw_pass;

/* A course that has not been cut short is carried back past the beginning of its arc. */
TK_INLINE void draw_bullet(draw_pass *pass, const tk_bullet *bullet) {
    if (pass->filter && !tk_filter_picks(pass->world, pass->layer, pass->filter, bullet)) {
        return;
    }
    tk_bullet_sprite *sprite = pass->next++;
    bool waits = bullet->age < 0;
    int32_t age = waits ? 0 : bullet->age;
    sprite->position = tk_place_on_arc(bullet, age);
    sprite->previous = tk_place_on_arc(bullet, waits ? 0 : age - pass->step_ticks[bullet->clock]);
    sprite->sprite = tk_type_record(pass->world, pass->layer, bullet->type)->sprite;
    sprite->facing = bullet->heading;
    sprite->type = bullet->type;
    unsigned wait = bullet->state & TK_SHOT_IS_DELAYED ? TK_BULLET_DELAYED : TK_BULLET_FROZEN;
    sprite->flags = (uint16_t)((waits ? wait : 0) |
                               (bullet->state & TK_SHOT_HAS_GRAZED ? TK_BULLET_GRAZED : 0));
    if (bullet->forces.turn | bullet->forces.gravity_x | bullet->forces.gravity_y) {
        tk_bullet copy = *bullet; /* so that the caller's can stay in registers */
        sprite->facing = tk_bullet_heading(&copy);
    }
}

/* The slots that the scan has passed over give their bullets as they are. */
static void draw_plain_slots(draw_pass *pass, uint32_t end) {
    for (uint32_t slot = pass->slot; slot < end && pass->next != pass->end; slot++) {
        uint32_t tag = *tk_tag_at(pass->layer, slot);
        if (tag) {
            tk_bullet bullet;
            tk_read_hot(pass->layer, slot, pass->now[(uint8_t)(tag >> TK_TAG_CLOCK)], &bullet);
            tk_read_cold(pass->layer, slot, &bullet);
            draw_bullet(pass, &bullet);
        }
    }
    pass->slot = end + 1;
}

static void draw_up_to_slot(void *context, uint32_t slot) {
    draw_pass *pass = context;
    tk_bullet bullet;
    draw_plain_slots(pass, slot);
    tk_follow_bullet(pass->world, pass->layer, slot, &bullet, NULL);
    if (bullet.type && pass->next != pass->end) {
        draw_bullet(pass, &bullet);
    }
}

static uint16_t ticks_in_frame(const tk_group_record *group) {
    tk_duration dt = group->dt;
    uint32_t ticks = dt.den > 1 ? dt.num / dt.den + (dt.num % dt.den > dt.den / 2) : dt.num;
    return (uint16_t)(!group->running ? 0 : ticks < TK_LONGEST_ARC ? ticks : TK_LONGEST_ARC);
}

size_t tk_bullet_draw_list(const tk_world *world, const tk_bullet_filter *filter,
                           tk_bullet_sprite *sprites, size_t capacity) {
    const tk_bullet_state *layer = tk_bullet_layer_of(world);
    if (!layer || !sprites) {
        return 0;
    }
    tk_scan scan;
    capacity = capacity < layer->count ? capacity : layer->count;
    draw_pass pass = {world, layer, filter, sprites, sprites + capacity, 0, scan.now, {0}};
    for (uint32_t i = 0; i < layer->clock_count; i++) {
        pass.step_ticks[i] =
            layer->clocks[i].count ? ticks_in_frame(tk_clock_group(world, layer, i)) : 0;
    }
    tk_scan_begin(world, layer, &scan);
    if (tk_trail_span(world)) {
        bool scanned = tk_scan_for_changes(world, layer, &scan);
        tk_scan_slots(layer, scanned ? &scan : NULL, draw_up_to_slot, &pass);
    }
    draw_plain_slots(&pass, layer->slots);
    return (size_t)(pass.next - sprites);
}
