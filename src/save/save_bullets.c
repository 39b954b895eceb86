/* Saves and loads bullets, their types and the log of orders, which end the ENTS section. */
#include "archive.h"
#include "bullet/bullet_pool.h"

/* Twice what any arc has, and little enough that no sum along an arc overflows. */
#define MOST_VELOCITY (1U << 21)
#define MOST_GAIN (1U << 29)

static void serialize_bullet_motion(tk_archive *archive, tk_bullet_motion *motion) {
    tk_archive_i32(archive, &motion->acceleration);
    tk_serialize_vec(archive, &motion->gravity);
    tk_archive_i32(archive, &motion->speed_limit);
    tk_archive_i32(archive, &motion->turn);
    tk_archive_u32(archive, &motion->delay.num);
    tk_archive_u32(archive, &motion->delay.den);
    tk_archive_u32(archive, &motion->lifetime.num);
    tk_archive_u32(archive, &motion->lifetime.den);
}

static void serialize_bullet_type(tk_archive *archive, tk_bullet_type type) {
    tk_bullet_type_def def = tk_bullet_type_definition(archive->world, type);
    def.name = tk_serialize_text(archive, def.name ? def.name : "");
    tk_archive_set_context(archive, "bullet type", type, def.name);
    tk_archive_u16(archive, &def.sprite);
    tk_archive_i32(archive, &def.radius);
    tk_archive_u16(archive, &def.kind);
    tk_archive_u16(archive, &def.hits);
    tk_archive_i16(archive, &def.damage);
    tk_archive_u8(archive, &def.player);
    tk_archive_i32(archive, &def.graze_distance);
    tk_archive_u32(archive, &def.margin);
    serialize_bullet_motion(archive, &def.motion);
    if (tk_archive_check(archive, !tk_bullet_type_fault(&def), "value") && archive->loading) {
        (void)tk_archive_check(archive, tk_bullet_type_define(archive->world, &def) == type,
                               "name");
    }
}

static void serialize_forces(tk_archive *archive, tk_forces *forces) {
    tk_archive_i16(archive, &forces->thrust);
    tk_archive_i16(archive, &forces->gravity_x);
    tk_archive_i16(archive, &forces->gravity_y);
    tk_archive_i16(archive, &forces->turn);
    tk_archive_u16(archive, &forces->limit);
    tk_archive_u16(archive, &forces->life);
    (void)tk_archive_check(archive, !tk_forces_fault(forces), "force");
}

static bool is_valid_axis(int32_t velocity, int32_t bend, int32_t due) {
    return tk_magnitude(velocity) < MOST_VELOCITY &&
           tk_magnitude(bend) < MOST_GAIN / (uint32_t)due &&
           tk_magnitude(velocity + tk_gain_on_arc(bend, due)) < MOST_VELOCITY;
}

static bool is_valid_arc(const tk_bullet *bullet) {
    return bullet->due > 0 && (!bullet->forces.life || bullet->due <= bullet->forces.life) &&
           is_valid_axis(bullet->velocity.x, bullet->bend.x, bullet->due) &&
           is_valid_axis(bullet->velocity.y, bullet->bend.y, bullet->due);
}

/* The age is taken at tick zero, so it stands for the low half of the tick at which the arc began.
 */
static void serialize_bullet(tk_archive *archive, tk_bullet_state *layer, tk_bullet *bullet) {
    bullet->clock =
        (uint8_t)tk_serialize_up_to(archive, bullet->clock, TK_MAX_BULLET_GROUPS - 1, "group");
    bullet->state =
        (uint8_t)tk_serialize_up_to(archive, bullet->state, TK_SHOT_IS_QUEUED - 1, "state");
    tk_serialize_vec(archive, &bullet->origin);
    tk_serialize_vec(archive, &bullet->velocity);
    tk_serialize_vec(archive, &bullet->bend);
    bullet->age = (int32_t)tk_serialize_up_to(archive, (uint16_t)bullet->age, UINT16_MAX, "age");
    bullet->due =
        (int32_t)tk_serialize_up_to(archive, (uint32_t)bullet->due, TK_LONGEST_ARC, "age");
    tk_archive_u16(archive, &bullet->heading);
    bullet->born =
        (uint16_t)tk_serialize_up_to(archive, bullet->born, tk_trail_span(archive->world), "time");
    serialize_forces(archive, &bullet->forces);
    (void)tk_archive_check(
        archive, bullet->clock < layer->clock_count && layer->clocks[bullet->clock].group, "group");
    (void)tk_archive_check(archive, is_valid_arc(bullet), "course");
}

static void serialize_clocks(tk_archive *archive, tk_bullet_state *layer) {
    uint32_t count = tk_serialize_count(archive, layer->clock_count);
    if (count > TK_MAX_BULLET_GROUPS) {
        tk_archive_refuse(archive, TK_E_BULLET_GROUPS_FULL, "the save", TK_MAX_BULLET_GROUPS);
        return;
    }
    layer->clock_count = count;
    for (uint32_t i = 0; i < count; i++) {
        if (tk_serialize_flag(archive, layer->clocks[i].count != 0)) {
            layer->clocks[i].group = tk_serialize_group(archive, layer->clocks[i].group);
        }
    }
}

static void serialize_slots(tk_archive *archive, tk_bullet_state *layer) {
    tk_world *world = archive->world;
    uint32_t count = tk_serialize_count(archive, layer->count);
    uint32_t slots = count + tk_serialize_up_to(archive, layer->slots - layer->count, count / 8,
                                                "count of bullets");
    (void)tk_archive_check_room(archive, count, world->max_bullets, "max_bullets");
    for (uint32_t slot = 0; slot < slots && tk_archive_ok(archive); slot++) {
        tk_bullet bullet;
        if (archive->loading) {
            (void)tk_add_slot(world, layer);
        }
        tk_read_hot(layer, slot, 0, &bullet);
        tk_read_cold(layer, slot, &bullet);
        tk_archive_set_context(archive, "bullet", slot, NULL);
        bullet.type = (uint8_t)tk_serialize_up_to(archive, bullet.type, layer->type_count, "type");
        if (bullet.type) {
            serialize_bullet(archive, layer, &bullet);
        }
        if (archive->loading && tk_archive_ok(archive)) {
            tk_write_slot(world, layer, slot, 0, &bullet);
        }
    }
    tk_archive_set_context(archive, NULL, 0, NULL);
    (void)tk_archive_check(archive, layer->count == count, "count of bullets");
}

static void serialize_order(tk_archive *archive, const tk_bullet_state *layer,
                            tk_bullet_order *order) {
    order->slots = tk_serialize_up_to(archive, order->slots, layer->slots, "count of bullets");
    order->jiffy =
        (uint16_t)tk_serialize_up_to(archive, order->jiffy, tk_trail_span(archive->world), "time");
    order->verb = (uint8_t)tk_serialize_up_to(archive, order->verb, TK_ORDER_CHANGE_TYPE, "verb");
    order->from = (uint8_t)tk_serialize_up_to(archive, order->from, TK_BEARING_POINT, "bearing");
    tk_archive_u16(archive, &order->filter.type);
    tk_archive_u16(archive, &order->filter.kinds);
    tk_serialize_vec(archive, &order->filter.center);
    tk_archive_i32(archive, &order->filter.radius);
    tk_serialize_vec(archive, &order->point);
    tk_archive_i32(archive, &order->speed);
    tk_archive_u16(archive, &order->angle);
    order->wait = (uint16_t)tk_serialize_up_to(archive, order->wait, TK_LONGEST_WAIT, "time");
    serialize_forces(archive, &order->forces);
    order->type = (uint8_t)tk_serialize_up_to(archive, order->type, layer->type_count, "type");
    (void)tk_archive_check(
        archive, order->filter.radius >= 0 && !tk_bullet_speed_fault(order->speed), "value");
}

static void serialize_orders(tk_archive *archive, tk_bullet_state *layer) {
    tk_world *world = archive->world;
    uint32_t count = tk_serialize_count(archive, layer->order_count);
    for (uint32_t i = 0; i < count && tk_archive_ok(archive); i++) {
        tk_archive_set_context(archive, "order to bullets", i, NULL);
        if (archive->loading) {
            if (!tk_grow_heap_array(world, &layer->orders, i, sizeof(tk_bullet_order))) {
                tk_archive_refuse(archive, TK_E_HEAP_FULL, "the save", sizeof(tk_bullet_order));
                return;
            }
            tk_orders_of(world, layer)[layer->order_count++] = (tk_bullet_order){.slots = 0};
        }
        tk_bullet_order *order = tk_orders_of(world, layer) + i;
        serialize_order(archive, layer, order);
        (void)tk_archive_check(archive, !i || order[-1].slots <= order->slots, "count of bullets");
    }
}

void tk_serialize_bullets(tk_archive *archive) {
    tk_world *world = archive->world;
    const tk_bullet_state *before = tk_bullet_layer_of(world);
    uint32_t types = tk_serialize_up_to(archive, before ? before->type_count : 0,
                                        TK_MAX_BULLET_TYPES, "count of bullet types");
    for (tk_bullet_type type = 1; type <= types && tk_archive_ok(archive); type++) {
        serialize_bullet_type(archive, type);
    }
    tk_bullet_state *layer = tk_bullet_layer_of(world);
    if (layer && tk_archive_ok(archive)) {
        serialize_clocks(archive, layer);
        serialize_slots(archive, layer);
        serialize_orders(archive, layer);
        tk_count_clocks(layer);
    }
}
