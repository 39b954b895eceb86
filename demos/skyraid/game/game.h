/* What the parts of the game share. */
#ifndef SKYRAID_GAME_H
#define SKYRAID_GAME_H

#include "../art/pictures.h"
#include "../skyraid.h"
#include "../sound/score.h"

/* 150 beats a minute. A sixteenth note is a whole number of frames on both NTSC and PAL. */
#define BEATS_PER_BAR 4
#define SIXTEENTHS(n) TK_JIFFIES(30 * (n))
#define BEATS(n) SIXTEENTHS(4 * (n))

/* Keeps a rare case out of a loop, so that the common case gets the registers. That matters on a
 * 68000. */
#ifdef __GNUC__
#define OUT_OF_LINE __attribute__((noinline))
#else
#define OUT_OF_LINE
#endif

#define GROUND_SPEED 30 /* pixels a second */
#define MAX_GUNS 3
#define MOST_LIVES 5
#define FULL_CHARGE 8
#define MAX_TARGETS 4

enum kind { SHIP = 1 << 0, AIRCRAFT = 1 << 1, SURFACE = 1 << 2, BULLET = 1 << 3 };

enum layer {
    SURFACE_LAYER,
    SURFACE_GUN_LAYER,
    FORTRESS_LAYER, /* clouds and shadows go under this */
    TURRET_LAYER,
    AIR_LAYER,
    ROTOR_LAYER,
    FIRE_LAYER,
    SHOT_LAYER,
    SHIP_LAYER,
    BULLET_LAYER
};

typedef enum screen { TITLE_SCREEN, PLAY_SCREEN, RESULT_SCREEN } screen;

typedef enum banner {
    NO_BANNER,
    STAGE_BANNER,
    WARNING_BANNER,
    CLEAR_BANNER,
    LOST_BANNER,
    WON_BANNER
} banner;

typedef enum ending { STAGE_WON, LAST_SHIP_LOST, DEMO_STOPPED } ending;

/* What is each player's own. The score and bullet time are shared. */
typedef struct player_state {
    int32_t lives, guns;
    tk_entity ship;
    tk_task guard;
} player_state;

typedef struct game_state {
    screen screen;
    banner banner;
    int32_t fade;
    bool blink; /* the phase of whatever text blinks */
    bool demo;  /* the autopilot flies, until a button is pressed */
    bool for_two;

    int32_t stage, best_score;
    int32_t bonus;  /* the points on show for a whole wave shot down, or 0 */
    int32_t charge; /* of bullet time */
    bool slowed;
    bool disarmed; /* bullets are harmless, while they pop one by one */

    /* The ground, the enemies and the music run on this clock, which bullet time slows. */
    tk_group battle;
    uint32_t first_scroll;
    tk_time next_turn; /* on that clock: when another gun may fire */

    tk_task director; /* is sent an `ending` */
    tk_task music;
    player_state players[SKY_MAX_PLAYERS];

    /* What the boss's gauge shows: the power of these, out of the total. */
    tk_entity targets[MAX_TARGETS];
    int32_t target_count, full_power;
} game_state;

static inline game_state *game_of(tk_world *world) {
    return tk_state(world);
}

/* The second stage is flown with left and right swapped. */
static inline bool is_mirrored(const game_state *game) {
    return game->screen == PLAY_SCREEN && game->stage == 2;
}

/* A ROM has no last stage. These two are constants there, so it has no code for one either. */
TK_INLINE bool has_finale(tk_world *world) {
    return !TK_BARE_METAL && tk_user(world);
}

TK_INLINE bool is_finale(const game_state *game) {
    return !TK_BARE_METAL && game->screen == PLAY_SCREEN && game->stage == SKY_FINALE_STAGE;
}

TK_INLINE bool is_paused(const tk_world *world) {
    return tk_scene_depth(world) > 1;
}

/* These are constants in a ROM. */
TK_INLINE bool is_for_two(const game_state *game) {
    return SKY_MAX_PLAYERS > 1 && game->for_two;
}

TK_INLINE int player_count(const game_state *game) {
    return is_for_two(game) ? 2 : 1;
}

TK_INLINE int number_of(const game_state *game, const player_state *player) {
    return SKY_MAX_PLAYERS > 1 && player != game->players;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `player` is declared here */
#define EACH_PLAYER(player, game)                                                                  \
    for (player_state *player = (game)->players; player < (game)->players + player_count(game);    \
         player++)
/* NOLINTEND(bugprone-macro-parentheses) */

TK_INLINE bool has_lives_left(const game_state *game) {
    return game->players[0].lives > 0 || game->players[SKY_MAX_PLAYERS - 1].lives > 0;
}

/* &array[index], with an offset of 16 bits, which a 68000 adds for free. */
#define SHORT_INDEX(array, index)                                                                  \
    ((const void *)((const char *)(array) + (int16_t)((index) * sizeof *(array))))

TK_INLINE const sky_stamp *stamp_of(const tk_pixel_sprite *sprite) {
    return SHORT_INDEX(sky_stamps, sprite->sprite);
}

/* Each entity has the size of its picture. */
TK_INLINE int16_t centre_x(const tk_pixel_sprite *sprite) {
    return (int16_t)(sprite->x + stamp_of(sprite)->half_width);
}

TK_INLINE int16_t centre_y(const tk_pixel_sprite *sprite) {
    return (int16_t)(sprite->y + stamp_of(sprite)->half_height);
}

/* The buttons that fly this player's ship. */
static inline uint32_t buttons_of(tk_world *world, const player_state *player) {
    const game_state *game = game_of(world);
    return tk_input(world, game->demo ? 1 : number_of(game, player));
}

/* stage.c */
tk_task_fn run_stage;

/* ship.c */
typedef struct place {
    tk_vec at;
} place;

tk_task_fn pilot; /* its pointer is a player_state */
tk_task_fn bullet_time, show_off;
TK_DECLARE_TASK(shield_pickup, place);
TK_DECLARE_TASK(power_pickup, place);

/* enemies.c. Member k of a wave comes in at x + k * step. */
typedef struct entry {
    int16_t x, step;
} entry;

typedef struct mounting {
    tk_entity hull;
} mounting;

TK_DECLARE_TASK(dart, entry);
TK_DECLARE_TASK(wasp, entry);
TK_DECLARE_TASK(helicopter, entry);
TK_DECLARE_TASK(mine, entry);
TK_DECLARE_TASK(gunboat, entry);
TK_DECLARE_TASK(tank, entry);
TK_DECLARE_TASK(bomber, entry);

/* fortress.c */
tk_task_fn fortress;

/* weapons.c. Speeds are in pixels a second on the first stage, and rise with each. Those that
 * take `self` wait a few frames. Of two ships, they aim at the nearer. */
tk_angle angle_to_ship(tk_world *world, tk_entity from);
tk_angle fire_at_ship(tk_self *self, tk_entity gun, int speed); /* these two give the aim */
tk_angle fire_fan(tk_self *self, tk_entity gun, int count, int speed);
void fire_ring(tk_self *self, tk_entity gun, int count, tk_angle turn, int speed);
void disarm_bullets(tk_self *self);
void pop(tk_world *world, tk_entity entity);
void explode(tk_world *world, tk_entity entity);
void explode_near(tk_world *world, tk_entity entity, int across, int down);

/* music.c */
void play_sound(tk_world *world, sky_sound sound);
void play_song(tk_world *world, sky_song song);
void stop_song(tk_world *world);

/* hud.c */
void describe_text(tk_world *world, sky_frame *frame);

#endif
