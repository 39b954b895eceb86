/* The autopilot of the last stage. It sees only the draw lists. For each way to hold the pad, for a
 * short or a long while, it adds up how near the bullets and beams would come. */
#include "parts.h"

enum { SIGHT = 64, MOST_SEEN = 1024, FRAMES_PER_THOUGHT = 3 };
enum { GLANCES = 8, GLANCES_PER_SECOND = 20 };
enum { UNIT = 4, WARY = 9 * UNIT }; /* distances are in quarters of a pixel */
enum { HOME_Y = SKY_HEIGHT - 30, EDGE = 12, WING_GAP = 14 };

typedef struct outlook {
    tk_vec ship;
    int32_t home_x;
    int32_t steps_per_glance; /* in 16ths */
    tk_bullet_sprite *bullets;
    size_t bullet_count;
    tk_sprite sprites[SKY_MAX_ENTITIES];
    size_t sprite_count;
} outlook;

static int32_t gap(tk_fixed a, tk_fixed b) {
    return (a > b ? a - b : b - a) / (TK_FIXED_ONE / UNIT);
}

static int32_t dread(int32_t distance) {
    int32_t depth = distance < WARY ? WARY - distance : 0;
    return depth * depth * depth / 16;
}

static int32_t danger_at(const outlook *seen, tk_vec ship, int32_t glance) {
    int32_t danger = 0;
    int32_t steps = glance * seen->steps_per_glance;
    for (size_t i = 0; i < seen->bullet_count; i++) {
        const tk_bullet_sprite *bullet = &seen->bullets[i];
        tk_vec at = bullet->position;
        int32_t x = gap(at.x + (at.x - bullet->previous.x) / 16 * steps, ship.x);
        int32_t y = gap(at.y + (at.y - bullet->previous.y) / 16 * steps, ship.y) - UNIT;
        int32_t cost = dread((x > y ? x : y) - (bullet->sprite / HUES == PEARL ? 2 * UNIT : 0));
        danger = cost > danger ? cost : danger;
    }
    for (size_t i = 0; i < seen->sprite_count; i++) {
        if (seen->sprites[i].sprite == ART_BEAM) {
            danger += dread(gap(from_beam(&seen->sprites[i], ship).y, 0) / 3 + UNIT);
        }
    }
    return danger;
}

static tk_fixed confine(tk_fixed value, int32_t size) {
    tk_fixed most = TK_FIXED(size - EDGE);
    return value < TK_FIXED(EDGE) ? TK_FIXED(EDGE) : value > most ? most : value;
}

static int32_t cost_of(const outlook *seen, int across, int down, int32_t glances_held) {
    tk_fixed stride = TK_FIXED(across && down ? 92 : 130) / GLANCES_PER_SECOND;
    tk_vec ship = seen->ship;
    int32_t cost = 0;
    for (int32_t glance = 1; glance <= GLANCES; glance++) {
        if (glance <= glances_held) {
            ship.x = confine(ship.x + across * stride, SKY_WIDTH);
            ship.y = confine(ship.y + down * stride, SKY_HEIGHT);
        }
        cost += danger_at(seen, ship, glance) * 4 / glance;
    }
    return cost + (gap(ship.x, TK_FIXED(seen->home_x)) + gap(ship.y, TK_FIXED(HOME_Y))) / 2;
}

static uint32_t cheapest_way(const outlook *seen) {
    static const uint32_t columns[] = {SKY_LEFT, 0, SKY_RIGHT};
    static const uint32_t rows[] = {SKY_UP, 0, SKY_DOWN};
    uint32_t buttons = 0;
    int32_t lowest = cost_of(seen, 0, 0, 0);
    for (int way = 0; way < 9; way++) {
        for (int32_t held = 1; held <= 3; held += 2) {
            int32_t cost = cost_of(seen, way % 3 - 1, way / 3 - 1, held);
            if (cost < lowest) {
                lowest = cost;
                buttons = columns[way % 3] | rows[way / 3];
            }
        }
    }
    return buttons;
}

uint32_t sky_finale_autopilot(tk_world *world, const sky_frame *frame, int player) {
    static tk_bullet_sprite bullets[MOST_SEEN];
    if (!sky_in_finale(world) || is_paused(world)) {
        return sky_autopilot_for(world, frame, player);
    }
    if (tk_frame(world) % FRAMES_PER_THOUGHT) {
        return tk_input(world, player) & ~(uint32_t)SKY_START;
    }
    tk_duration step = tk_frame_length(world);
    const game_state *game = game_of(world);
    outlook seen = {.ship = tk_entity_position(world, game->players[player].ship),
                    .home_x = SKY_WIDTH / 2 + (!is_for_two(game) ? 0
                                               : player          ? WING_GAP
                                                                 : -WING_GAP),
                    .steps_per_glance = (int32_t)(16 * TK_JIFFIES_PER_SECOND / GLANCES_PER_SECOND *
                                                  step.den / step.num),
                    .bullets = bullets};
    tk_bullet_filter nearby = {.kinds = BULLET, .center = seen.ship, .radius = TK_FIXED(SIGHT)};
    seen.bullet_count = tk_bullet_draw_list(world, &nearby, bullets, MOST_SEEN);
    seen.sprite_count = tk_draw_list(world, seen.sprites, SKY_MAX_ENTITIES);
    return cheapest_way(&seen) | SKY_FIRE;
}
