/* Everything that the script can put on the screen. */
#ifndef ADVENTURE_ART_H
#define ADVENTURE_ART_H

#include <ticklet/actor.h>

#include "paint.h"

enum { ROOM_WIDTH = 320, ROOM_HEIGHT = 160 };

/* script/assets.tks gives these the same numbers. */
enum sprite {
    SPRITE_QUAY,
    SPRITE_LAMP_ROOM,
    SPRITE_DOOR,
    SPRITE_KEY,
    SPRITE_CRATES,
    SPRITE_BOAT,
    SPRITE_GULL,
    SPRITE_LENS,
    SPRITE_LEVER,
    SPRITE_HATCH,
    SPRITE_CAT,
    SPRITE_SHIP,
    SPRITE_BEAM,
    SPRITE_CURTAIN,
    SPRITE_TITLE,
    SPRITE_PERSON,
    SPRITE_DRAIN,
    SPRITE_MAGNET,
    SPRITE_TWINE,
    SPRITE_TACKLE,
    SPRITE_COUNT
};
enum costume { COSTUME_PIP, COSTUME_MAREN };
enum title { TITLE_OF_THE_GAME, TITLE_THE_END }; /* the frames of SPRITE_TITLE */

/* Where and when to draw an entity. The time is tk_now, for purely decorative animation. */
typedef struct prop {
    int x, y; /* its top left corner */
    int width, height;
    int frame, opacity;
    tk_angle facing;
    bool mirrored;
    uint32_t time;
} prop;

typedef void painter(host_canvas *canvas, const prop *at);

painter paint_quay, paint_door, paint_crates, paint_boat, paint_gull;
painter paint_key, paint_drain, paint_magnet, paint_twine, paint_tackle;
painter paint_lamp_room, paint_lens, paint_lever, paint_hatch, paint_cat, paint_ship, paint_beam;

/* The view that both rooms share, down to the bottom of the room. */
void paint_seascape(host_canvas *canvas, int horizon, bool night, uint32_t time);

/* An actor's spot is between its feet. */
enum { PERSON_HEIGHT = 34 };
void paint_person(host_canvas *canvas, const tk_actor_info *actor, uint32_t time);

#endif
