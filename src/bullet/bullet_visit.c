/* Reports the bullet layer to a state visitor. The slots are too many to report one by one, so each
 * run of them is reported as a digest. */
#include "bullet_pool.h"

#define BLOCKS_PER_DIGEST 512U

static void visit_bullet_duration(tk_state_visitor *out, const char *name, tk_duration duration) {
    tk_visit_field(out, name, duration.num);
    tk_visit_field(out, name, duration.den);
}

static void visit_bullet_type(const tk_bullet_type_record *type, tk_state_visitor *out) {
    uint32_t name = 0;
    for (const char *at = type->name; *at; at++) {
        name = tk_hash_mix(name, (uint8_t)*at);
    }
    tk_visit_field(out, "name", name);
    tk_visit_field(out, "sprite", type->sprite);
    tk_visit_field(out, "radius", (uint32_t)type->radius);
    tk_visit_field(out, "graze", (uint32_t)type->graze);
    tk_visit_field(out, "kind", type->kind);
    tk_visit_field(out, "hits", type->hits);
    tk_visit_field(out, "damage", (uint32_t)type->damage);
    tk_visit_field(out, "margin", type->margin);
    tk_visit_field(out, "player", type->player);
    tk_visit_field(out, "acceleration", (uint32_t)type->motion.acceleration);
    tk_visit_vec(out, "gravity", type->motion.gravity);
    tk_visit_field(out, "speed limit", (uint32_t)type->motion.speed_limit);
    tk_visit_field(out, "turn", (uint32_t)type->motion.turn);
    visit_bullet_duration(out, "delay", type->motion.delay);
    visit_bullet_duration(out, "lifetime", type->motion.lifetime);
}

static void visit_bullet_order(const tk_bullet_order *order, tk_state_visitor *out) {
    tk_visit_field(out, "slots", order->slots);
    tk_visit_field(out, "jiffy", order->jiffy);
    tk_visit_field(out, "verb", order->verb);
    tk_visit_field(out, "filter", (uint32_t)order->filter.type << 16 | order->filter.kinds);
    tk_visit_vec(out, "filter", order->filter.center);
    tk_visit_field(out, "filter", (uint32_t)order->filter.radius);
    tk_visit_field(out, "bearing", order->from);
    tk_visit_vec(out, "point", order->point);
    tk_visit_field(out, "speed", (uint32_t)order->speed);
    tk_visit_field(out, "angle", order->angle);
    tk_visit_field(out, "wait", order->wait);
    tk_visit_field(out, "type", order->type);
    tk_visit_field(out, "acceleration", (uint32_t)order->forces.thrust);
    tk_visit_vec(out, "gravity", (tk_vec){order->forces.gravity_x, order->forces.gravity_y});
    tk_visit_field(out, "turn", (uint32_t)order->forces.turn);
    tk_visit_field(out, "speed limit", order->forces.limit);
    tk_visit_field(out, "lifetime", order->forces.life);
}

static uint32_t digest_of(const tk_bullet_state *layer, const void *words, size_t size) {
    uint32_t lanes[TK_DIGEST_LANES] = {0};
    TK_ASSERT(size % sizeof lanes == 0);
    layer->kernel->digest(lanes, words, size / sizeof lanes);
    uint32_t digest = 0;
    for (size_t i = 0; i < TK_DIGEST_LANES; i++) {
        digest = (digest ^ digest >> 15 ^ lanes[i]) * TK_DIGEST_FACTOR;
    }
    return digest;
}

static void visit_slots(const tk_bullet_state *layer, tk_state_visitor *out) {
    size_t blocks = TK_BULLET_BLOCKS(layer->slots);
    for (size_t first = 0; first < blocks; first += BLOCKS_PER_DIGEST) {
        size_t slot = first * TK_BULLET_LANES;
        size_t slots = TK_BULLET_LANES *
                       (blocks - first < BLOCKS_PER_DIGEST ? blocks - first : BLOCKS_PER_DIGEST);
        tk_visit_object(out, "bullets from slot", (uint32_t)slot, NULL);
        tk_visit_field(out, "types and courses",
                       digest_of(layer, layer->blocks + first, slots * TK_BULLET_HOT_SIZE));
        tk_visit_field(
            out, "forces and lifetimes",
            digest_of(layer, layer->cold + slot * TK_COLD_WORDS, slots * TK_BULLET_COLD_SIZE));
    }
}

void tk_visit_bullets(const tk_world *world, tk_state_visitor *out) {
    const tk_bullet_state *layer = tk_bullet_layer_of(world);
    for (uint32_t type = 1; type <= layer->type_count; type++) {
        tk_visit_object(out, "bullet type", type, tk_type_record(world, layer, type)->name);
        visit_bullet_type(tk_type_record(world, layer, type), out);
    }
    for (uint32_t i = 0; i < layer->order_count; i++) {
        tk_visit_object(out, "order to bullets", i, NULL);
        visit_bullet_order(tk_orders_of(world, layer) + i, out);
    }
    tk_visit_object(out, "bullets", 0, NULL);
    tk_visit_field(out, "slots", layer->slots);
    for (uint32_t i = 0; i < layer->clock_count; i++) {
        tk_visit_field(
            out, "group",
            tk_visit_group_id(world, layer->clocks[i].count ? layer->clocks[i].group : 0));
    }
    visit_slots(layer, out);
}
