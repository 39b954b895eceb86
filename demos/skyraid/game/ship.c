/* Each player: the ship, its guns and shield, what it can pick up, and bullet time. */
#include "game.h"

enum { SPEED = 130, DIAGONAL_SPEED = 92, BANKED_FRAME = 1, WING_GAP = 40 };

static const tk_animation flicker = {.count = 2, .rate = TK_FPS_INIT(20)};

/* Only the cockpit can be hit. */
static const tk_entity_def ship_body = {.sprite = ART_SHIP,
                                        .position = TK_VEC_INIT(SKY_WIDTH / 2, SKY_HEIGHT + 12),
                                        .size = {24, 24},
                                        .box = {-2, -3, 4, 6},
                                        .layer = SHIP_LAYER,
                                        .kind = SHIP,
                                        .power = 1,
                                        .flags = TK_FLAG_INVULNERABLE};

static const tk_entity_def flame_body = {
    .sprite = ART_FLAME, .size = {8, 8}, .layer = SHOT_LAYER, .animation = &flicker};

static const tk_entity_def bubble_body = {
    .sprite = ART_BUBBLE, .size = {32, 32}, .layer = SHIP_LAYER, .animation = &flicker};

#define SHOT_DEF(art, width, strength)                                                             \
    {                                                                                              \
        .sprite = (art), .size = {width, 16}, .layer = SHOT_LAYER, .hits = AIRCRAFT | SURFACE,     \
        .damage = (strength), .flags = TK_FLAG_SHOT                                                \
    }

static const tk_entity_def single_shot = SHOT_DEF(ART_SHOT, 8, 1);
static const tk_entity_def twin_shot = SHOT_DEF(ART_TWIN_SHOT, 16, 2);

static bool is_firing(tk_world *world, void *player) {
    return buttons_of(world, player) & SKY_FIRE;
}

static void guns(tk_self *self, void *args) {
    tk_world *world = tk_world_of(self);
    player_state *player = args;
    for (bool left = true; !tk_dismissed(self) && tk_wait_until(self, is_firing, player);) {
        tk_vec nose = tk_vec_add(tk_entity_position(world, player->ship), TK_VEC(0, -8));
        tk_entity_launch(world, player->guns > 1 ? &twin_shot : &single_shot, nose,
                         TK_VEC(0, -600));
        if (player->guns == MAX_GUNS) {
            tk_entity_launch(world, &single_shot, nose, TK_VEC(left ? -145 : 145, -580));
        }
        left = !left;
        play_sound(world, SOUND_SHOT);
        tk_wait(self, TK_MS(120));
    }
}

typedef struct shielding {
    const player_state *player;
    tk_duration time;
} shielding;

/* Protects the ship until it is hit or the time is up, and then while it flickers out. */
TK_TASK(guard, shielding) {
    tk_world *world = tk_world_of(self);
    tk_entity ship = args->player->ship;
    tk_entity bubble = tk_appear(self, &bubble_body);
    tk_entity_attach(world, bubble, ship, TK_VEC(0, -1));
    tk_entity_set_flags(world, ship, TK_FLAG_INVULNERABLE, true);

    if (tk_await_hit(tk_within(self, args->time), ship, AIRCRAFT | BULLET, NULL)) {
        play_sound(world, SOUND_SHIELD_HIT);
    }
    for (int i = 0; i < 20 && !tk_dismissed(self) && tk_wait(self, TK_MS(80)); i++) {
        tk_entity_set_flags(world, bubble, TK_FLAG_HIDDEN, i % 2 == 0);
    }
    tk_entity_set_flags(world, ship, TK_FLAG_INVULNERABLE, false);
}

static void raise_shield(tk_world *world, player_state *player, tk_duration time) {
    tk_task owner = tk_entity_owner(world, player->ship);
    tk_kill(world, player->guard);
    player->guard = tk_spawn(world, &(tk_task_def){TK_WITH(guard, player, time), .parent = owner,
                                                   .group = tk_task_group(world, owner)});
}

static void steer(tk_world *world, tk_entity ship, uint32_t buttons) {
    int across = !!(buttons & SKY_RIGHT) - !!(buttons & SKY_LEFT);
    int down = !!(buttons & SKY_DOWN) - !!(buttons & SKY_UP);
    int16_t speed = across && down ? DIAGONAL_SPEED : SPEED;
    tk_entity_set_velocity(world, ship, TK_VEC((int16_t)across * speed, (int16_t)down * speed));
    tk_entity_set_frame(world, ship, across ? BANKED_FRAME : 0);
    tk_entity_set_flags(world, ship, TK_FLAG_FLIP_X, across > 0);
}

static tk_entity take_off(tk_self *self) {
    tk_world *world = tk_world_of(self);
    tk_entity ship = tk_appear(self, &ship_body);
    tk_entity_attach(world, tk_entity_create(world, &flame_body), ship, TK_VEC(0, 12));
    return ship;
}

/* For the title screen. */
void show_off(tk_self *self, void *args) {
    (void)args;
    tk_entity ship = take_off(self);
    do {
        tk_move_to(self, ship, TK_VEC(SKY_WIDTH / 2, 102), BEATS(4), TK_EASE_IN_OUT_SINE);
    } while (tk_move_to(self, ship, TK_VEC(SKY_WIDTH / 2, 110), BEATS(4), TK_EASE_IN_OUT_SINE));
}

static bool has_left(tk_world *world, const player_state *player) {
    return is_for_two(game_of(world)) && (buttons_of(world, player) & SKY_GONE);
}

/* One life. */
static void sortie(tk_self *self, void *args) {
    tk_world *world = tk_world_of(self);
    const game_state *game = game_of(world);
    player_state *player = args;
    tk_entity ship = player->ship = take_off(self);
    int x = SKY_WIDTH / 2 + (!is_for_two(game)         ? 0
                             : number_of(game, player) ? WING_GAP
                                                       : -WING_GAP);
    raise_shield(world, player, TK_SEC(2));
    tk_move_to(self, ship, TK_VEC(x, SKY_HEIGHT - 44), TK_MS(600), TK_EASE_OUT_QUAD);

    tk_entity_set_flags(world, ship, TK_FLAG_CONFINED, true);
    tk_spawn(world, &(tk_task_def){TK_WITH(guns), .pointer = player, .parent = tk_task_of(self)});
    for (uint32_t held = UINT32_MAX; tk_next(self) && !has_left(world, player);) {
        uint32_t buttons = buttons_of(world, player);
        if (buttons != held) {
            steer(world, ship, held = buttons);
        }
    }
    explode(world, ship);
    explode_near(world, ship, 14, 14);
    play_sound(world, SOUND_CRASH);
}

void pilot(tk_self *self, void *args) {
    tk_world *world = tk_world_of(self);
    player_state *player = args;
    while (player->lives > 0 && !has_left(world, player)) {
        tk_call(self, &(tk_task_def){TK_WITH(sortie), .pointer = player});
        player->lives--;
        player->guns -= player->guns > 1;
        tk_wait(self, TK_MS(1200));
    }
    player->lives = 0;
    if (!has_lives_left(game_of(world))) {
        tk_send(world, game_of(world)->director, LAST_SHIP_LOST);
    }
}

#define PICKUP_DEF(art)                                                                            \
    {                                                                                              \
        .sprite = (art), .animation = &shimmer, .size = {16, 16}, .box = {-16, -16, 32, 32},       \
        .velocity = TK_VEC_INIT(0, 40), .layer = SHOT_LAYER, .hits = SHIP                          \
    }

static const tk_animation shimmer = {.count = 2, .rate = TK_FPS_INIT(6)};
static const tk_entity_def shield_body = PICKUP_DEF(ART_SHIELD);
static const tk_entity_def power_body = PICKUP_DEF(ART_POWER);

/* Returns the player who took it and lives, or null. */
static player_state *await_taker(tk_self *self, const tk_entity_def *body, tk_vec at) {
    tk_world *world = tk_world_of(self);
    game_state *game = game_of(world);
    tk_hit hit;
    if (!tk_await_hit(self, tk_appear_at(self, body, at), SHIP, &hit)) {
        return NULL;
    }
    play_sound(world, SOUND_PICKUP);
    tk_add_score(world, 0, 500);
    EACH_PLAYER (player, game) {
        if (TK_IS_SAME(hit.other, player->ship) && tk_entity_power(world, player->ship) > 0) {
            return player;
        }
    }
    return NULL;
}

TK_DEFINE_TASK(shield_pickup) {
    player_state *taker = await_taker(self, &shield_body, args->at);
    if (taker) {
        raise_shield(tk_world_of(self), taker, TK_SEC(10));
    }
}

TK_DEFINE_TASK(power_pickup) {
    player_state *taker = await_taker(self, &power_body, args->at);
    if (taker && taker->guns < MAX_GUNS) {
        taker->guns++;
    }
}

static bool wants_time(tk_world *world, void *data) {
    (void)data;
    game_state *game = game_of(world);
    EACH_PLAYER (player, game) {
        if (buttons_of(world, player) & SKY_SLOW) {
            return true;
        }
    }
    return false;
}

/* The ship is not on the battle's clock, so it keeps its speed. */
void bullet_time(tk_self *self, void *args) {
    (void)args;
    tk_world *world = tk_world_of(self);
    game_state *game = game_of(world);
    while (tk_wait_until(self, wants_time, NULL)) {
        game->slowed = true;
        play_sound(world, SOUND_SLOW_DOWN);
        tk_group_set_speed(world, game->battle, 1, 3);
        tk_tween_value(self, &game->charge, 0, TK_SEC(3), TK_EASE_LINEAR);

        game->slowed = false;
        play_sound(world, SOUND_SPEED_UP);
        tk_group_set_speed(world, game->battle, 1, 1);
        while (game->charge < FULL_CHARGE && tk_wait(self, TK_MS(1500))) {
            game->charge++;
        }
    }
}
