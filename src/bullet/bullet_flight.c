/* Follows a bullet from the last settling to the present. */
#include "bullet_flight.h"

#include "entity/track.h"

/* With no field, bullets go here, well before their coordinates wrap. */
#define WORLDS_EDGE 30000

/* Past these, a scan's ages or places could wrap. */
#define MOST_SCAN_TICKS 1024U
#define MOST_SCAN_REACH 2048

TK_INLINE int32_t within_world(int32_t pixel) {
    return pixel < -WORLDS_EDGE ? -WORLDS_EDGE : pixel > WORLDS_EDGE ? WORLDS_EDGE : pixel;
}

tk_area tk_roaming_area(const tk_world *world, int32_t margin) {
    const tk_box *field = &tk_entity_layer_of(world)->field;
    if (!field->width) {
        return (tk_area){-WORLDS_EDGE, -WORLDS_EDGE, WORLDS_EDGE, WORLDS_EDGE};
    }
    return (tk_area){within_world(field->x - margin), within_world(field->y - margin),
                     within_world(field->x + field->width - 1 + margin),
                     within_world(field->y + field->height - 1 + margin)};
}

TK_INLINE bool leaves_span(tk_fixed at, int32_t velocity, int32_t bend, int32_t low, int32_t high) {
    int32_t way = velocity ? velocity : bend;
    return (tk_fixed_floor(at) < low && way <= 0) || (tk_fixed_floor(at) > high && way >= 0);
}

/* A bullet that is outside, but waits or is on its way in, stays. */
static bool has_left(const tk_flight *flight) {
    const tk_bullet *bullet = &flight->bullet;
    tk_area area = tk_roaming_area(
        flight->world, tk_type_record(flight->world, flight->layer, bullet->type)->margin);
    tk_vec velocity = tk_velocity_on_arc(bullet, tk_age_in_motion(bullet));
    return bullet->age >= 0 &&
           (leaves_span(flight->at.x, velocity.x, bullet->bend.x, area.left, area.right) ||
            leaves_span(flight->at.y, velocity.y, bullet->bend.y, area.top, area.bottom));
}

static void start_waiting(tk_bullet *bullet, int32_t ticks, bool delayed) {
    bullet->age = ticks > TK_LONGEST_WAIT ? -TK_LONGEST_WAIT : -ticks;
    bullet->state =
        (uint8_t)((bullet->state & ~TK_SHOT_IS_DELAYED) | (delayed ? TK_SHOT_IS_DELAYED : 0));
}

static tk_angle redirected(const tk_bullet *bullet, const tk_bullet_order *order) {
    tk_angle from = order->from == TK_BEARING_POINT     ? tk_angle_to(bullet->origin, order->point)
                    : order->from == TK_BEARING_HEADING ? bullet->heading
                                                        : 0;
    return (tk_angle)(from + order->angle);
}

void tk_obey_order(tk_bullet *bullet, const tk_bullet_order *order) {
    if (order->verb == TK_ORDER_CANCEL) {
        bullet->type = 0;
        return;
    }
    tk_bullet_cut_arc(bullet);
    if (order->verb == TK_ORDER_FREEZE) {
        bool delayed = tk_bullet_is_harmless(bullet);
        start_waiting(bullet, order->wait - (delayed ? bullet->age : 0), delayed);
        tk_bullet_plan(bullet);
    } else if (order->verb == TK_ORDER_REDIRECT) {
        tk_bullet_launch(bullet, redirected(bullet, order),
                         order->speed ? tk_per_tick(order->speed) : tk_bullet_speed(bullet));
    } else {
        bullet->type = order->type;
        bullet->forces = order->forces;
        if (order->wait) {
            start_waiting(bullet, order->wait, true);
        }
        tk_bullet_launch(bullet, bullet->heading, tk_bullet_speed(bullet));
    }
}

static void obey_orders(tk_flight *flight) {
    const tk_bullet_state *layer = flight->layer;
    for (; flight->next_order < layer->order_count; flight->next_order++) {
        const tk_bullet_order *order = tk_orders_of(flight->world, layer) + flight->next_order;
        if (order->jiffy > flight->jiffy) {
            return;
        }
        if (flight->slot < order->slots &&
            tk_filter_picks(flight->world, layer, &order->filter, &flight->bullet)) {
            tk_obey_order(&flight->bullet, order);
        }
    }
}

/* Reads the bullet as of the jiffy for which its slot holds, and gives that jiffy and its tick. */
TK_INLINE tk_time read_held_bullet(const tk_world *world, const tk_bullet_state *layer,
                                   uint32_t slot, tk_bullet *bullet, uint16_t *jiffy) {
    uint32_t tag = *tk_tag_at(layer, slot);
    const tk_group_record *group = tk_clock_group(world, layer, (uint8_t)(tag >> TK_TAG_CLOCK));
    tk_read_cold(layer, slot, bullet);
    bool current = layer->settling && !(tag >> TK_TAG_STATE & TK_SHOT_IS_QUEUED);
    *jiffy = current ? tk_trail_span(world) : bullet->born;
    tk_time tick = tk_tick_at(world, group, *jiffy);
    tk_read_hot(layer, slot, tick, bullet);
    return tick;
}

void tk_flight_begin(tk_flight *flight, const tk_world *world, const tk_bullet_state *layer,
                     uint32_t slot) {
    tk_bullet *bullet = &flight->bullet;
    flight->world = world;
    flight->layer = layer;
    flight->slot = slot;
    flight->tick = read_held_bullet(world, layer, slot, bullet, &flight->jiffy);
    flight->next_order = bullet->state & TK_SHOT_HAS_ORDERS ? 0 : layer->order_count;
    if (bullet->age >= bullet->due) {
        tk_bullet_run(bullet, 0, NULL); /* it was fired early in a jiffy of a fast group */
    }
    flight->at = tk_bullet_place(bullet);
    obey_orders(flight);
}

bool tk_flight_next(tk_flight *flight) {
    tk_bullet *bullet = &flight->bullet;
    if (!bullet->type || flight->jiffy >= tk_trail_span(flight->world)) {
        return false;
    }
    const tk_group_record *group = tk_clock_group(flight->world, flight->layer, bullet->clock);
    tk_time tick = tk_tick_at(flight->world, group, ++flight->jiffy);
    int32_t ticks = (int32_t)(tick - flight->tick);
    flight->tick = tick;
    if (bullet->age + ticks < bullet->due) {
        bullet->age += ticks;
    } else {
        tk_bullet_run(bullet, ticks, NULL);
    }
    flight->at = tk_bullet_place(bullet);
    if (ticks && bullet->type && has_left(flight)) {
        bullet->type = 0;
    }
    obey_orders(flight);
    return true;
}

TK_INLINE int32_t pixels_around(const tk_bullet_type_record *type) {
    return tk_fixed_floor(type->radius + type->graze) + 1;
}

static tk_bounds widened(const tk_area *area, int32_t pixels) {
    return (tk_bounds){tk_clamp_pixel(area->left - pixels), tk_clamp_pixel(area->top - pixels),
                       tk_clamp_pixel(area->right + pixels), tk_clamp_pixel(area->bottom + pixels)};
}

static TK_NOT_INLINE void follow_by_jiffies(const tk_world *world, const tk_bullet_state *layer,
                                            uint32_t slot, tk_bullet *bullet, tk_swath *swath) {
    tk_flight flight;
    tk_area area = {INT16_MAX, INT16_MAX, INT16_MIN, INT16_MIN};
    int32_t around = 0;
    uint16_t hits = 0;
    tk_flight_begin(&flight, world, layer, slot);
    do {
        int32_t x = tk_fixed_floor(flight.at.x);
        int32_t y = tk_fixed_floor(flight.at.y);
        area = (tk_area){x < area.left ? x : area.left, y < area.top ? y : area.top,
                         x > area.right ? x : area.right, y > area.bottom ? y : area.bottom};
        if (flight.bullet.type) {
            const tk_bullet_type_record *type = tk_type_record(world, layer, flight.bullet.type);
            around = pixels_around(type) > around ? pixels_around(type) : around;
            hits |= type->hits;
        }
    } while (tk_flight_next(&flight));
    *bullet = flight.bullet;
    if (swath) {
        *swath = (tk_swath){.bounds = widened(&area, around), .hits = hits};
    }
}

/* A bullet with no orders that stays clear of the field's edges can take the time in one piece. */
void tk_follow_bullet(const tk_world *world, const tk_bullet_state *layer, uint32_t slot,
                      tk_bullet *bullet, tk_swath *swath) {
    uint16_t jiffy = 0;
    tk_time tick = read_held_bullet(world, layer, slot, bullet, &jiffy);
    const tk_bullet_type_record *type = tk_type_record(world, layer, bullet->type);
    uint32_t ticks = tk_present_tick(tk_clock_group(world, layer, bullet->clock)) - tick;
    if (!(bullet->state & TK_SHOT_HAS_ORDERS) && ticks <= MOST_SCAN_TICKS) {
        tk_bounds way;
        tk_area area = tk_roaming_area(world, type->margin);
        tk_bullet_run(bullet, (int32_t)ticks, &way);
        if (way.left >= area.left && way.right <= area.right && way.top >= area.top &&
            way.bottom <= area.bottom) {
            if (swath) {
                area = (tk_area){way.left, way.top, way.right, way.bottom};
                *swath =
                    (tk_swath){.bounds = widened(&area, pixels_around(type)), .hits = type->hits};
            }
            return;
        }
    }
    follow_by_jiffies(world, layer, slot, bullet, swath);
}

void tk_settle_slot(const tk_world *world, tk_bullet_state *layer, uint32_t slot,
                    tk_bullet *bullet) {
    bullet->state &= (uint8_t)~TK_SHOT_UNSETTLED;
    bullet->born = 0;
    tk_write_slot(world, layer, slot, tk_present_tick(tk_clock_group(world, layer, bullet->clock)),
                  bullet);
}

/* In 256ths of a pixel, with an eighth of a pixel for what tk_along_arc rounds away. */
tk_reach tk_reach_of(const tk_bullet_type_record *type, uint32_t ticks) {
    TK_ASSERT(ticks <= MOST_SCAN_TICKS);
    int32_t back = (int32_t)((((type->most_speed >> 8) + 1) * ticks + 32) >> 8) + 1;
    uint32_t turned = ((type->most_bend >> 16) + 1) * ticks;
    int32_t bow = turned >> 21 ? back : (int32_t)((turned * ticks + 32) >> 8) + 1;
    return (tk_reach){back, bow < back ? bow : back};
}

uint32_t tk_ticks_of_clock(const tk_world *world, const tk_bullet_state *layer, uint32_t clock) {
    const tk_group_record *group = tk_clock_group(world, layer, clock);
    return layer->clocks[clock].count ? tk_present_tick(group) - tk_tick_at(world, group, 0) : 0;
}

uint32_t tk_most_ticks(const tk_world *world, const tk_bullet_state *layer) {
    uint32_t most = 0;
    for (uint32_t i = 0; i < layer->clock_count; i++) {
        uint32_t ticks = tk_ticks_of_clock(world, layer, i);
        most = ticks > most ? ticks : most;
    }
    return most;
}

bool tk_scan_for_changes(const tk_world *world, const tk_bullet_state *layer, tk_scan *scan) {
    uint32_t ticks = tk_most_ticks(world, layer);
    if (ticks > MOST_SCAN_TICKS) {
        return false;
    }
    int32_t margin = TK_MAX_BULLET_RADIUS;
    tk_reach most = {0, 0};
    for (uint32_t number = 1; number <= layer->type_count; number++) {
        const tk_bullet_type_record *type = tk_type_record(world, layer, number);
        if (type->count) {
            tk_reach reach = tk_reach_of(type, ticks);
            most.back = reach.back > most.back ? reach.back : most.back;
            most.bow = reach.bow > most.bow ? reach.bow : most.bow;
            margin = type->margin < margin ? type->margin : margin;
        }
    }
    tk_scan_begin(world, layer, scan);
    tk_area area = tk_roaming_area(world, margin);
    scan->safe = (tk_area){area.left + most.bow, area.top + most.bow, area.right - most.bow,
                           area.bottom - most.bow};
    return most.back <= MOST_SCAN_REACH;
}
