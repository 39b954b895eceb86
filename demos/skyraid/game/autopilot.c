/* A player that sees only the draw list and presses only buttons. It prices each of the nine ways
 * to hold the pad, and takes the cheapest. It multiplies only 16 bits, for the 68000. */
#include "game.h"

/* It looks this far ahead, in glances of four frames, in each of which the ship flies a stride. */
enum { GLANCES = 4, STRIDE = 8, SIGHT = 80, MARGIN = 9 };
enum { HOME_Y = SKY_HEIGHT - 40, HIGHEST_Y = SKY_HEIGHT / 2, EDGE = 14, PANIC = 160 };

typedef struct point {
    int16_t x, y;
} point;

typedef struct flight_plan {
    point ship, goal;
    int16_t goal_worth;
    int danger[3][3]; /* by row and column of the pad */
} flight_plan;

/* How near the centre of a thing is deadly, and how much it is worth chasing. */
static const struct {
    uint8_t reach_x, reach_y;
    int16_t worth;
} lore[SKY_PICTURES] = {
    [ART_BULLET] = {4, 4, 0},     [ART_FIREBALL] = {4, 4, 0},   [ART_DART] = {10, 11, 200},
    [ART_WASP] = {10, 11, 150},   [ART_MINE] = {10, 11, 380},   [ART_HELICOPTER] = {12, 17, 280},
    [ART_BOMBER] = {30, 15, 400}, [ART_FORTRESS] = {58, 23, 0}, [ART_GUN] = {0, 0, 300},
    [ART_CORE] = {0, 0, 100},     [ART_SHIELD] = {0, 0, 330},   [ART_POWER] = {0, 0, 600},
};

static int16_t distance(int a, int b) {
    return (int16_t)(a > b ? a - b : b - a);
}

static point centre_of(const tk_sprite *sprite) {
    return (point){(int16_t)(tk_fixed_floor(sprite->corner.x) + (sprite->size.width >> 1)),
                   (int16_t)(tk_fixed_floor(sprite->corner.y) + (sprite->size.height >> 1))};
}

/* In pixels a glance. */
static point drift_of(const tk_sprite *sprite) {
    tk_vec step = tk_vec_sub(sprite->corner, sprite->previous);
    return (point){(int16_t)tk_fixed_round(step.x * 4), (int16_t)tk_fixed_round(step.y * 4)};
}

static int16_t least(int a, int b) {
    return (int16_t)(a < b ? a : b);
}

static void fear(flight_plan *plan, const tk_sprite *sprite, point at) {
    point drift = drift_of(sprite);
    int reach_x = lore[sprite->sprite].reach_x + MARGIN;
    int reach_y = lore[sprite->sprite].reach_y + MARGIN;
    point gap = {(int16_t)(at.x - plan->ship.x - drift.x / 2),
                 (int16_t)(at.y - plan->ship.y - drift.y / 2)};
    for (int glance = 0, flown = STRIDE / 2; glance < GLANCES; glance++, flown += STRIDE) {
        gap = (point){(int16_t)(gap.x + drift.x), (int16_t)(gap.y + drift.y)};
        for (int row = 0, y = -flown; row < 3; row++, y += flown) {
            int16_t depth_y = (int16_t)(reach_y - distance(gap.y, y));
            for (int column = 0, x = -flown; depth_y > 0 && column < 3; column++, x += flown) {
                int16_t depth = least(least(reach_x - distance(gap.x, x), depth_y), MARGIN + 3);
                if (depth > 0) {
                    plan->danger[row][column] += (depth * depth << 2 >> glance);
                }
            }
        }
    }
}

static void covet(flight_plan *plan, const tk_sprite *sprite, point at) {
    bool pickup = sprite->sprite == ART_SHIELD || sprite->sprite == ART_POWER;
    int16_t worth = (int16_t)(lore[sprite->sprite].worth - distance(at.x, plan->ship.x) / 2);
    if (worth <= plan->goal_worth || at.y < 0 || (!pickup && at.y > plan->ship.y - 24)) {
        return;
    }
    /* A shot takes a glance to fly about 32 pixels. */
    int16_t lead = (int16_t)(drift_of(sprite).x * (int16_t)((plan->ship.y - at.y) >> 5));
    plan->goal_worth = worth;
    plan->goal.x = (int16_t)(pickup ? at.x : at.x + lead);
    plan->goal.y = (int16_t)(!pickup ? HOME_Y : at.y > HIGHEST_Y ? at.y : HIGHEST_Y);
}

static int price_of(const flight_plan *plan, int row, int column) {
    int x = plan->ship.x + (column - 1) * STRIDE / 2;
    int y = plan->ship.y + (row - 1) * STRIDE / 2;
    bool cornered = (column != 1 && distance(x, SKY_WIDTH / 2) > SKY_WIDTH / 2 - EDGE &&
                     (column == 0) == (x < SKY_WIDTH / 2)) ||
                    (row == 2 && y > SKY_HEIGHT - EDGE);
    return plan->danger[row][column] + (cornered ? 1000 : 0) + 2 * distance(x, plan->goal.x) +
           distance(y, plan->goal.y) + (row != 1) + (column != 1);
}

static uint32_t fly(const game_state *game, const sky_frame *frame, const tk_sprite *ship) {
    static const uint8_t rows[3] = {SKY_UP, 0, SKY_DOWN};
    static const uint8_t columns[3] = {SKY_LEFT, 0, SKY_RIGHT};
    flight_plan plan = {.ship = centre_of(ship), .goal = {SKY_WIDTH / 2, HOME_Y}};
    for (const tk_sprite *sprite = frame->seen; sprite < frame->seen + frame->seen_count;
         sprite++) {
        point at = centre_of(sprite);
        if (lore[sprite->sprite].reach_x && distance(at.x, plan.ship.x) < SIGHT &&
            distance(at.y, plan.ship.y) < SIGHT) {
            fear(&plan, sprite, at);
        }
        if (lore[sprite->sprite].worth) {
            covet(&plan, sprite, at);
        }
    }

    uint32_t buttons = 0;
    int lowest = INT32_MAX;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            int price = price_of(&plan, row, column);
            if (price < lowest) {
                lowest = price;
                buttons = rows[row] | columns[column];
            }
        }
    }
    /* It saves bullet time for the boss, so the waves before that come at fixed times. */
    bool pressed = game->full_power && plan.danger[1][1] > PANIC;
    return buttons | SKY_FIRE | (pressed ? SKY_SLOW : 0);
}

uint32_t sky_autopilot(tk_world *world, const sky_frame *frame) {
    const game_state *game = game_of(world);
    if (game->screen != PLAY_SCREEN || tk_scene_depth(world) > 1) {
        return tk_frame(world) % 64 == 63 ? SKY_START : 0;
    }
    for (size_t i = frame->seen_count; i-- > 0;) {
        if (frame->seen[i].sprite == ART_SHIP) {
            return fly(game, frame, &frame->seen[i]);
        }
    }
    return 0;
}
