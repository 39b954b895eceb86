/* Enemy fire, and explosions. None of it has a task of its own. */
#include "game.h"

/* Bullets and fire are left out when the pool is this full, so that a craft always finds room. */
#define CROWD(players) (SKY_ENTITIES_FOR(players) - 12 * (players))

/* Nobody could dodge a bullet from nearer than this. */
#define POINT_BLANK TK_FIXED(36)

/* Much happens on the beat, and creating a bullet is slow on a console. So guns take turns, the
 * first just after it asks, and a ring leaves a handful at a time. */
enum { HANDFUL = 3, JIFFIES_PER_BULLET = 5, FIRST_TURN = 5 };

#define BULLET_DEF(art)                                                                            \
    {                                                                                              \
        .sprite = (art), .animation = &glow, .size = {8, 8}, .box = {-2, -2, 4, 4},                \
        .layer = BULLET_LAYER, .kind = BULLET, .hits = SHIP, .damage = 1, .flags = TK_FLAG_SHOT    \
    }

static const tk_animation glow = {.count = 2, .rate = TK_JIFFIES_INIT(30)};
static const tk_entity_def aimed_bullet = BULLET_DEF(ART_BULLET);
static const tk_entity_def ring_bullet = BULLET_DEF(ART_FIREBALL);

static int room_left(tk_world *world) {
    return CROWD(player_count(game_of(world))) - (int)tk_world_usage(world).entities;
}

static void launch(tk_world *world, const tk_entity_def *def, tk_vec from, tk_vec velocity) {
    if (room_left(world) > 0) {
        tk_entity_launch(world, def, from, velocity);
    }
}

/* The larger of the gaps across and down, as is_fair measures it. A lost ship is out of reach. */
static tk_fixed gap_to_ship(tk_world *world, tk_vec from, tk_entity ship) {
    tk_vec gap = tk_vec_sub(tk_entity_position(world, ship), from);
    tk_fixed across = gap.x < 0 ? -gap.x : gap.x;
    tk_fixed down = gap.y < 0 ? -gap.y : gap.y;
    return !tk_entity_alive(world, ship) ? TK_FIXED_MAX : across > down ? across : down;
}

static tk_vec ship_position(tk_world *world, tk_vec from) {
    const game_state *game = game_of(world);
    tk_entity ship = game->players[0].ship;
    tk_entity second = game->players[SKY_MAX_PLAYERS - 1].ship;
    if (is_for_two(game) && gap_to_ship(world, from, second) < gap_to_ship(world, from, ship)) {
        ship = second;
    }
    return tk_entity_alive(world, ship) ? tk_entity_position(world, ship)
                                        : TK_VEC(SKY_WIDTH / 2, SKY_HEIGHT);
}

tk_angle angle_to_ship(tk_world *world, tk_entity from) {
    tk_vec gun = tk_entity_position(world, from);
    return tk_angle_to(gun, ship_position(world, gun));
}

static bool is_fair(tk_vec from, tk_vec ship) {
    tk_vec gap = tk_vec_sub(ship, from);
    return from.y > 0 && from.y < TK_FIXED(SKY_HEIGHT - 24) &&
           (gap.x < -POINT_BLANK || gap.x > POINT_BLANK || gap.y < -POINT_BLANK ||
            gap.y > POINT_BLANK);
}

/* False if the task was dismissed meanwhile. */
static bool await_turn(tk_self *self, int bullets) {
    tk_world *world = tk_world_of(self);
    game_state *game = game_of(world);
    tk_time now = tk_group_now(world, game->battle);
    tk_time turn = game->next_turn > now + FIRST_TURN ? game->next_turn : now + FIRST_TURN;
    game->next_turn = turn + (tk_time)bullets * JIFFIES_PER_BULLET;
    return tk_wait(self, TK_JIFFIES(turn - now));
}

static void volley(tk_world *world, const tk_entity_def *def, tk_vec from, int count,
                   tk_angle angle, tk_angle spacing, int speed) {
    tk_fixed pace = TK_FIXED(speed + (int16_t)(game_of(world)->stage - 1) * (int16_t)(speed / 4));
    int room = room_left(world);
    for (int i = 0; i < count && i < room; i++, angle += spacing) {
        tk_entity_launch(world, def, from, tk_vec_polar(angle, pace));
    }
}

tk_angle fire_at_ship(tk_self *self, tk_entity gun, int speed) {
    return fire_fan(self, gun, 1, speed);
}

tk_angle fire_fan(tk_self *self, tk_entity gun, int count, int speed) {
    tk_world *world = tk_world_of(self);
    bool alive = await_turn(self, count);
    tk_vec from = tk_entity_position(world, gun);
    tk_vec ship = ship_position(world, from);
    tk_angle aim = tk_angle_to(from, ship);
    if (alive && is_fair(from, ship)) {
        tk_angle first = (tk_angle)(aim - (count - 1) * TK_DEGREES(9));
        volley(world, &aimed_bullet, from, count, first, TK_DEGREES(18), speed);
        play_sound(world, SOUND_ENEMY_SHOT);
    }
    return aim;
}

void fire_ring(tk_self *self, tk_entity gun, int count, tk_angle turn, int speed) {
    tk_world *world = tk_world_of(self);
    tk_vec from = tk_entity_position(world, gun);
    if (!is_fair(from, ship_position(world, from))) {
        return;
    }
    play_sound(world, SOUND_ENEMY_SHOT);
    tk_angle spacing = (tk_angle)(65536 / count);
    for (int handful = 0; count > 0; count -= handful) {
        handful = count <= HANDFUL + 1 ? count : HANDFUL;
        if (!await_turn(self, handful)) {
            return;
        }
        volley(world, &ring_bullet, from, handful, turn, spacing, speed);
        turn = (tk_angle)(turn + HANDFUL * spacing);
    }
}

static const tk_entity_def spark = {
    .sprite = ART_SPARK,
    .animation = &(const tk_animation){.count = 5, .rate = TK_FPS_INIT(15), .play = TK_PLAY_VANISH},
    .size = {16, 16},
    .layer = FIRE_LAYER};

static const tk_entity_def blast = {
    .sprite = ART_BLAST,
    .animation = &(const tk_animation){.count = 7, .rate = TK_FPS_INIT(15), .play = TK_PLAY_VANISH},
    .size = {32, 32},
    .layer = FIRE_LAYER};

void pop(tk_world *world, tk_entity entity) {
    launch(world, &spark, tk_entity_position(world, entity), TK_VEC(0, GROUND_SPEED));
}

void disarm_bullets(tk_self *self) {
    tk_world *world = tk_world_of(self);
    game_of(world)->disarmed = true;
    for (tk_entity bullet = tk_entity_next(world, (tk_entity){0}, BULLET); !TK_IS_NONE(bullet);
         bullet = tk_entity_next(world, bullet, BULLET)) {
        pop(world, bullet);
        tk_entity_remove(world, bullet);
        tk_wait(self, TK_JIFFIES(FIRST_TURN));
    }
    game_of(world)->disarmed = false;
}

void explode(tk_world *world, tk_entity entity) {
    launch(world, &blast, tk_entity_position(world, entity), TK_VEC(0, GROUND_SPEED));
    play_sound(world, SOUND_POP);
}

void explode_near(tk_world *world, tk_entity entity, int across, int down) {
    int32_t x = tk_random_between(world, -across, across);
    int32_t y = tk_random_between(world, -down, down);
    tk_vec at = tk_vec_add(tk_entity_position(world, entity), TK_VEC(x, y));
    launch(world, &blast, at, TK_VEC(0, GROUND_SPEED));
    play_sound(world, SOUND_BLAST);
}
