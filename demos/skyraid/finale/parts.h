/* What the parts of the last stage share. skyraid.tks gives the script the same numbers. */
#ifndef SKYRAID_FINALE_PARTS_H
#define SKYRAID_FINALE_PARTS_H

#include "../game/game.h"
#include "finale.h"

#define MAX_BULLETS 8192

/* The entities that the video chip has no picture for. */
enum { ART_MOTH = 100, ART_BEAM };

/* A bullet's sprite is a shape plus a hue. */
enum { HUES = 8 };
enum bullet_shape { DOT, PEARL, SPARK, BULLET_SHAPES };

typedef struct finale_state {
    game_state game;
    int32_t seconds_left;
    int32_t grazes, wing_grazes;
    tk_task wing; /* runs the script's Graze for the second ship, while both players have lives */
    char caption[32];
} finale_state;

static inline finale_state *finale_of(tk_world *world) {
    return tk_state(world);
}

static inline tk_vec sprite_centre(const tk_sprite *sprite) {
    return tk_vec_add(sprite->corner, tk_vec_of(TK_FIXED(sprite->size.width) / 2,
                                                TK_FIXED(sprite->size.height) / 2));
}

/* How far a point is along a beam, as x, and to its side, as y. */
static inline tk_vec from_beam(const tk_sprite *beam, tk_vec point) {
    return tk_vec_rotate(tk_vec_sub(point, sprite_centre(beam)), (tk_angle)-beam->facing);
}

#endif
