/* A player that sees only the draw list and presses only buttons. It gives a cost to each of the
 * nine ways to hold the pad, and takes the cheapest. It multiplies only 16 bits, for the 68000. */
#include "game.h"

/* The autopilot looks this many glances ahead. A glance is four frames, and a stride is how far the
 * ship flies in one glance. */
enum { GLANCES = 4, STRIDE = 8, SIGHT = 56, MARGIN = 9, DEEPEST = 12 };
enum { FRAMES_PER_THOUGHT = 6 }; /* in between it holds the same buttons */
enum { HOME_Y = SKY_HEIGHT - 40, HIGHEST_Y = SKY_HEIGHT / 2, EDGE = 14, PANIC = 160 };

/* Each of two ships has a half of the sky, and cares less for what is in the other. */
enum { HALF_HOME = SKY_WIDTH / 6, TRESPASS = 120 };

typedef struct point {
    int16_t x, y;
} point;

typedef struct flight_plan {
    const tk_world *world;
    int16_t glance; /* in 256ths of a second, on the battle's clock */
    point ship, goal;
    const tk_pixel_sprite *prize;
    int16_t goal_worth;
    int16_t side;          /* -1 for the left half, 1 for the right, or 0 for the whole sky */
    uint16_t danger[3][3]; /* by row and column of the pad */
} flight_plan;

/* How near the centre of a thing is deadly, and how much it is worth chasing. */
#define DEADLY(x, y) .reach_x = (x) + MARGIN, .reach_y = (y) + MARGIN
static const struct lore {
    _Alignas(8) int16_t reach_x; /* a size of eight spares the look-up a multiply */
    int16_t reach_y, worth;
} lore[SKY_PICTURES] = {
    [ART_BULLET] = {DEADLY(4, 4)},
    [ART_FIREBALL] = {DEADLY(4, 4)},
    [ART_DART] = {DEADLY(10, 11), .worth = 200},
    [ART_WASP] = {DEADLY(10, 11), .worth = 150},
    [ART_MINE] = {DEADLY(10, 11), .worth = 380},
    [ART_HELICOPTER] = {DEADLY(12, 17), .worth = 280},
    [ART_BOMBER] = {DEADLY(30, 15), .worth = 400},
    [ART_FORTRESS] = {DEADLY(58, 23)},
    [ART_GUN] = {.worth = 300},
    [ART_CORE] = {.worth = 100},
    [ART_SHIELD] = {.worth = 330},
    [ART_POWER] = {.worth = 600},
};

TK_INLINE int16_t distance(int16_t a, int16_t b) {
    return (int16_t)(a > b ? a - b : b - a);
}

TK_INLINE int16_t least(int16_t a, int16_t b) {
    return (int16_t)(a < b ? a : b);
}

/* In pixels a glance. What follows a tween or a path has no velocity, and seems to stand. */
static point drift_of(const flight_plan *plan, const tk_pixel_sprite *sprite) {
    tk_vec velocity = tk_entity_velocity(plan->world, sprite->entity);
    return (point){(int16_t)((int16_t)((int16_t)(velocity.x >> 16) * plan->glance + 128) >> 8),
                   (int16_t)((int16_t)((int16_t)(velocity.y >> 16) * plan->glance + 128) >> 8)};
}

/* How deep the ship would be in a thing's reach along one axis, for each way to hold the pad. */
typedef struct depths {
    int16_t back, still, ahead;
} depths;

TK_INLINE depths depths_of(int16_t gap, int16_t reach, int16_t flown) {
    return (depths){(int16_t)(reach - distance(gap, (int16_t)-flown)),
                    (int16_t)(reach - distance(gap, 0)), (int16_t)(reach - distance(gap, flown))};
}

TK_INLINE void add_danger(uint16_t *danger, int16_t across, int16_t down, const uint16_t *costs) {
    if (across > 0) {
        *danger = (uint16_t)(*danger + costs[least(across, down)]);
    }
}

TK_INLINE void fear_in_row(uint16_t *row, depths across, int16_t down, const uint16_t *costs) {
    if (down > 0) {
        down = least(down, DEEPEST);
        add_danger(&row[0], across.back, down, costs);
        add_danger(&row[1], across.still, down, costs);
        add_danger(&row[2], across.ahead, down, costs);
    }
}

#define COST(depth, glance) ((depth) * (depth)*4 >> (glance))
#define COSTS(g)                                                                                   \
    [(g)*2 * STRIDE + 1] = COST(1, g), COST(2, g), COST(3, g), COST(4, g), COST(5, g), COST(6, g), \
                      COST(7, g), COST(8, g), COST(9, g), COST(10, g), COST(11, g), COST(12, g)

static OUT_OF_LINE void fear_at_glance(flight_plan *plan, const struct lore *known, int16_t x,
                                       int16_t y, int16_t flown) {
    static const uint16_t all_costs[GLANCES * 2 * STRIDE] = {COSTS(0), COSTS(1), COSTS(2),
                                                             COSTS(3)};
    const uint16_t *costs = all_costs + 2 * (ptrdiff_t)flown - STRIDE;
    depths across = depths_of(x, known->reach_x, flown);
    depths down = depths_of(y, known->reach_y, flown);
    fear_in_row(plan->danger[0], across, down.back, costs);
    fear_in_row(plan->danger[1], across, down.still, costs);
    fear_in_row(plan->danger[2], across, down.ahead, costs);
}

/* Along one axis: whether a thing is out of the ship's range at the first glance and the last, on
 * the same side, and so at all of them. */
TK_INLINE bool stays_clear(int16_t first_gap, int16_t drift, int16_t reach) {
    if (first_gap < 0) {
        first_gap = (int16_t)-first_gap;
        drift = (int16_t)-drift;
    }
    int16_t spare = (int16_t)(first_gap - reach - STRIDE / 2);
    drift = (int16_t)(drift - STRIDE);
    return spare >= 0 && (int16_t)(spare + drift + drift + drift) >= 0;
}

static OUT_OF_LINE void fear(flight_plan *plan, const struct lore *known,
                             const tk_pixel_sprite *sprite, int16_t x, int16_t y) {
    point drift = drift_of(plan, sprite);
    x = (int16_t)(x + drift.x - drift.x / 2);
    if (stays_clear(x, drift.x, known->reach_x)) {
        return;
    }
    y = (int16_t)(y + drift.y - drift.y / 2);
    if (stays_clear(y, drift.y, known->reach_y)) {
        return;
    }
    for (int16_t flown = STRIDE / 2; flown < (int16_t)(GLANCES * STRIDE); flown += STRIDE) {
        if ((int16_t)(distance(y, 0) - flown) < known->reach_y &&
            (int16_t)(distance(x, 0) - flown) < known->reach_x) {
            fear_at_glance(plan, known, x, y, flown);
        }
        x = (int16_t)(x + drift.x);
        y = (int16_t)(y + drift.y);
    }
}

TK_INLINE bool is_pickup(const tk_pixel_sprite *sprite) {
    return sprite->sprite == ART_SHIELD || sprite->sprite == ART_POWER;
}

static OUT_OF_LINE void covet(flight_plan *plan, const tk_pixel_sprite *sprite) {
    int16_t y = centre_y(sprite);
    int16_t worth =
        (int16_t)(lore[sprite->sprite].worth - (distance(centre_x(sprite), plan->ship.x) >> 1));
    if (SKY_MAX_PLAYERS > 1 && (centre_x(sprite) - SKY_WIDTH / 2) * plan->side < 0) {
        worth -= TRESPASS;
    }
    if (worth > plan->goal_worth && y >= 0 && (is_pickup(sprite) || y <= plan->ship.y - 24)) {
        plan->goal_worth = worth;
        plan->prize = sprite;
    }
}

static point goal_of(const flight_plan *plan) {
    if (!plan->prize) {
        return (point){
            (int16_t)(SKY_WIDTH / 2 + (SKY_MAX_PLAYERS > 1 ? plan->side * HALF_HOME : 0)), HOME_Y};
    }
    point at = {centre_x(plan->prize), centre_y(plan->prize)};
    if (is_pickup(plan->prize)) {
        return (point){at.x, (int16_t)(at.y > HIGHEST_Y ? at.y : HIGHEST_Y)};
    }
    /* A shot takes a glance to fly about 32 pixels. */
    int16_t glances = (int16_t)((plan->ship.y - at.y) >> 5);
    return (point){(int16_t)(at.x + drift_of(plan, plan->prize).x * glances), HOME_Y};
}

TK_INLINE bool is_in_sight(int16_t gap) {
    return (uint16_t)(gap + SIGHT) < 2 * SIGHT;
}

static OUT_OF_LINE void survey(flight_plan *plan, const tk_pixel_sprite *sprite,
                               const tk_pixel_sprite *end) {
    int16_t ship_x = plan->ship.x;
    int16_t ship_y = plan->ship.y;
    for (; sprite != end; sprite++) {
        if (sprite->layer == BULLET_LAYER && !(is_in_sight((int16_t)(sprite->y - ship_y)) &&
                                               is_in_sight((int16_t)(sprite->x - ship_x)))) {
            continue; /* the commonest case, by the quickest test */
        }
        const struct lore *known = SHORT_INDEX(lore, sprite->sprite);
        if (known->worth > plan->goal_worth) {
            covet(plan, sprite);
        }
        if (known->reach_x) {
            point gap = {(int16_t)(centre_x(sprite) - ship_x),
                         (int16_t)(centre_y(sprite) - ship_y)};
            if (is_in_sight(gap.x) && is_in_sight(gap.y)) {
                fear(plan, known, sprite, gap.x, gap.y);
            }
        }
    }
}

static uint32_t cheapest_way(const flight_plan *plan) {
    enum { STEP = STRIDE / 2, CORNERED = 1000 };
    static const uint8_t ways[3][3] = {{SKY_UP | SKY_LEFT, SKY_UP, SKY_UP | SKY_RIGHT},
                                       {SKY_LEFT, 0, SKY_RIGHT},
                                       {SKY_DOWN | SKY_LEFT, SKY_DOWN, SKY_DOWN | SKY_RIGHT}};
    int16_t x = (int16_t)(plan->goal.x - plan->ship.x);
    int16_t y = (int16_t)(plan->goal.y - plan->ship.y);
    const int16_t across[3] = {(int16_t)(2 * distance(x, -STEP) + 1), (int16_t)(2 * distance(x, 0)),
                               (int16_t)(2 * distance(x, STEP) + 1)};
    const int16_t down[3] = {(int16_t)(distance(y, -STEP) + 1), distance(y, 0),
                             (int16_t)(distance(y, STEP) + 1)};
    const bool at_side[3] = {plan->ship.x - STEP<EDGE, false, plan->ship.x + STEP> SKY_WIDTH -
                             EDGE};
    bool at_bottom = plan->ship.y + STEP > SKY_HEIGHT - EDGE;

    uint8_t buttons = 0;
    uint16_t lowest = UINT16_MAX;
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) {
#pragma GCC unroll 3
        for (int column = 0; column < 3; column++) {
            uint16_t price = (uint16_t)(plan->danger[row][column] + across[column] + down[row]);
            if (at_side[column] || (row == 2 && at_bottom)) {
                price += CORNERED;
            }
            if (price < lowest) {
                lowest = price;
                buttons = ways[row][column];
            }
        }
    }
    return buttons;
}

static uint32_t fly(tk_world *world, const sky_frame *frame, const tk_pixel_sprite *ship,
                    int player) {
    const game_state *game = game_of(world);
    flight_plan plan = {
        .world = world, .glance = game->slowed ? 6 : 17, .ship = {centre_x(ship), centre_y(ship)}};
    if (is_for_two(game) && tk_entity_alive(world, game->players[!player].ship)) {
        plan.side = player ? 1 : -1;
    }
    survey(&plan, frame->seen, frame->seen + frame->seen_count);
    plan.goal = goal_of(&plan);

    /* It saves bullet time for the boss, so the waves before that come at fixed times. */
    bool pressed = game->full_power && plan.danger[1][1] > PANIC;
    return cheapest_way(&plan) | SKY_FIRE | (pressed ? SKY_SLOW : 0);
}

uint32_t sky_autopilot_for(tk_world *world, const sky_frame *frame, int player) {
    const game_state *game = game_of(world);
    const player_state *own = &game->players[is_for_two(game) && player];
    if (game->screen != PLAY_SCREEN || is_paused(world)) {
        return tk_frame(world) % 64 == 63 ? SKY_START : 0;
    }
    if (tk_frame(world) % FRAMES_PER_THOUGHT) {
        return buttons_of(world, own) & ~(uint32_t)SKY_START;
    }
    for (const tk_pixel_sprite *sprite = frame->seen + frame->seen_count; sprite != frame->seen;) {
        if ((--sprite)->sprite == ART_SHIP &&
            (!is_for_two(game) || TK_IS_SAME(sprite->entity, own->ship))) {
            return fly(world, frame, sprite, player);
        }
    }
    return 0;
}
