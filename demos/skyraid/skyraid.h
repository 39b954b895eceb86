/* Skyraid as a host sees it. All behind this header is freestanding, and keeps its state in the
 * world. A host's frame is:
 *
 *     sky_set_input(world, &frame, pad);
 *     tk_step(world);
 *     sky_describe(world, &frame);     then show the frame, and give the effects to a sky_sequencer
 */
#ifndef SKYRAID_H
#define SKYRAID_H

#include <ticklet/ticklet.h>

#include "art/video.h"

#define SKY_STAGES 3
#define SKY_FINALE_STAGE (SKY_STAGES + 1)

/* A ROM has one player, and so no code or memory for a second. */
#define SKY_MAX_PLAYERS (TK_BARE_METAL ? 1 : 2)
#define SKY_ENTITIES_FOR(players) (32 + 32 * (players))
#define SKY_MAX_ENTITIES SKY_ENTITIES_FOR(SKY_MAX_PLAYERS)

/* The bits of a Mega Drive pad, in its own order. */
enum sky_button {
    SKY_UP = 1 << 0,
    SKY_DOWN = 1 << 1,
    SKY_LEFT = 1 << 2,
    SKY_RIGHT = 1 << 3,
    SKY_SLOW = 1 << 4, /* B */
    SKY_FIRE = 1 << 6, /* A */
    SKY_START = 1 << 7,
    SKY_GONE = 1 << 8 /* no button: the input of a player who has left a game for two */
};

enum sky_effect {
    SKY_EFFECT_SOUND = 1, /* a sky_sound */
    SKY_EFFECT_MUSIC,     /* a sky_song times 65536, and the sixteenth note of it to play */
    SKY_EFFECT_WAVE,      /* this line of the cue sheet began, from 1 */
    SKY_EFFECT_BOSS,      /* this phase began, from 1 */
    SKY_EFFECT_CLEAR      /* this stage was won, from 1 */
};

/* All that the text depends on. */
typedef struct sky_readout {
    int32_t score, best_score;
    int16_t bonus;
    int16_t boss_gauge; /* how many of its parts are lit, or -1 with no boss */
    uint8_t screen, banner, stage, lives[SKY_MAX_PLAYERS], charge;
    bool blink, demo, paused, for_two;
} sky_readout;

/* Begin with all zero. */
typedef struct sky_frame {
    sky_video video;
    sky_readout readout; /* the text is written again only when this changes */

    /* The draw list that the picture came from, which is all that the autopilot sees. */
    tk_pixel_sprite seen[SKY_MAX_ENTITIES];
    size_t seen_count;
} sky_frame;

/* A world whose def has one of these as its `user` has a last stage. See finale/finale.h. */
typedef struct sky_finale {
    tk_task_fn *run;
    tk_script *script;
} sky_finale;

/* The pools fit a Mega Drive. Add the frame, the seed and any memory. */
tk_world_def sky_world_def(void);

/* For two players, call the first on the def, and the second before starting the game. */
void sky_make_room_for_two(tk_world_def *def);
void sky_add_second_player(tk_world *world);

/* Call one of these before the first step. Stages count from 1. */
void sky_start_at_title(tk_world *world);
void sky_start_at_stage(tk_world *world, int stage);

/* Describes the world as it is now, and changes nothing in it. */
void sky_describe(tk_world *world, sky_frame *frame);

/* The same, but the sprites go to a table of the host's, so that a console need not copy them. */
void sky_describe_into(tk_world *world, sky_frame *frame, sky_sprite table[SKY_SPRITE_ROOM]);

/* Sets the input for the next step: the pad as player 0, and during the title's demonstration the
 * autopilot as player 1. The frame must be the world's present one. In a game for two there is no
 * demonstration, and the host sets player 1 itself. */
void sky_set_input(tk_world *world, const sky_frame *frame, uint32_t pad);

/* The buttons that a good player would hold, on any screen. */
uint32_t sky_autopilot_for(tk_world *world, const sky_frame *frame, int player);

static inline uint32_t sky_autopilot(tk_world *world, const sky_frame *frame) {
    return sky_autopilot_for(world, frame, 0);
}

#endif
