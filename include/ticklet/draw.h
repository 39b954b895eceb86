/* The draw list. The library draws nothing: it tells the host what is where. */
#ifndef TICKLET_DRAW_H
#define TICKLET_DRAW_H

#include "entity.h"

#define TK_OPAQUE 255
#define TK_NO_TINT 0xFFFFFFU /* white */

/* One entity, as the host needs it for drawing. */
typedef struct tk_sprite {
    tk_entity entity;
    tk_vec corner, previous; /* its top left now, with any shake from damage, and a step ago */
    tk_fixed height, previous_height; /* now, and a step ago */
    tk_size size;
    uint16_t sprite, frame;
    tk_angle facing;
    uint8_t layer, opacity;
    bool flip_x, flip_y;
    bool hurt;     /* damaged in the last tenth of a second, for a flash */
    uint32_t tint; /* 0xRRGGBB, to multiply its colours by */
    tk_vec scale;  /* to stretch it by, about its position; `corner` and `size` are without it */
    tk_hit_shape shape; /* if it collides as a circle or a capsule, for drawing a laser */
} tk_sprite;

typedef enum tk_sprite_flag {
    TK_SPRITE_FLIP_X = 1 << 0,
    TK_SPRITE_FLIP_Y = 1 << 1,
    TK_SPRITE_HURT = 1 << 2
} tk_sprite_flag;

/* The parts of a tk_sprite that a console's sprite chip can use. */
typedef struct tk_pixel_sprite {
    tk_entity entity;
    int16_t x, y; /* its corner, raised by its height, and rounded down */
    uint16_t sprite, frame;
    tk_angle facing;
    uint8_t layer;
    uint8_t flags; /* tk_sprite_flag bits */
} tk_pixel_sprite;

TK_BEGIN_DECLS

/* Writes the entities that are not hidden, lowest layer first, and within a layer in the order in
 * which they joined that layer, or by tk_set_baseline_order. Returns how many it wrote. Call it
 * between steps. */
TK_API size_t tk_draw_list(const tk_world *world, tk_sprite *sprites, size_t capacity);

/* Writes the same list in whole pixels. On a small CPU this takes less than half the time. */
TK_API size_t tk_pixel_draw_list(const tk_world *world, tk_pixel_sprite *sprites, size_t capacity);

/* Returns the sprite's corner, interpolated between the last two steps by a fraction from
 * tk_pacer_fraction. */
TK_API tk_vec tk_sprite_interpolate(const tk_sprite *sprite, uint32_t fraction);

TK_API void tk_entity_set_sprite(tk_world *world, tk_entity entity, uint16_t sprite);
TK_API uint16_t tk_entity_sprite(const tk_world *world, tk_entity entity);

/* Moves the entity to that layer, in front of the entities already there. */
TK_API tk_status tk_entity_set_layer(tk_world *world, tk_entity entity, int layer);
TK_API int tk_entity_layer(const tk_world *world, tk_entity entity);

/* Has a layer drawn in order of baseline, so that what stands lower on the screen is in front. An
 * entity's baseline is its bottom edge, whatever its height, or that of its parent if both are on
 * the layer. Equal baselines keep the order of joining. The setting outlasts scenes. */
TK_API tk_status tk_set_baseline_order(tk_world *world, int layer, bool on);
TK_API bool tk_baseline_order(const tk_world *world, int layer);

/* An entity begins as TK_OPAQUE. */
TK_API void tk_entity_set_opacity(tk_world *world, tk_entity entity, uint8_t opacity);
TK_API uint8_t tk_entity_opacity(const tk_world *world, tk_entity entity);

/* An entity begins with TK_NO_TINT and a scale of 1 by 1. They change only how it is drawn. While
 * either is anything else, the entity takes a block of the heap. */
TK_API tk_status tk_entity_set_tint(tk_world *world, tk_entity entity, uint32_t tint);
TK_API tk_status tk_entity_set_scale(tk_world *world, tk_entity entity, tk_vec scale);
TK_API uint32_t tk_entity_tint(const tk_world *world, tk_entity entity);
TK_API tk_vec tk_entity_scale(const tk_world *world, tk_entity entity);

TK_END_DECLS

#endif
