/* Painting with light, in integers, so that every host draws the same pixels. An `amount` is in
 * 256ths, and is clamped. */
#ifndef SKYRAID_PAINT_H
#define SKYRAID_PAINT_H

#include "parts.h"

#define WHITE 0xFFFFFFU

static inline int32_t clamp_amount(int32_t amount) {
    return amount < 0 ? 0 : amount > 256 ? 256 : amount;
}

static inline int32_t magnitude(int32_t value) {
    return value < 0 ? -value : value;
}

static inline host_color dim(host_color color, int32_t amount) {
    uint32_t by = (uint32_t)clamp_amount(amount);
    return ((color & 0xFF00FF) * by >> 8 & 0xFF00FF) | ((color & 0xFF00) * by >> 8 & 0xFF00);
}

static inline host_color blend(host_color from, host_color to, int32_t amount) {
    return dim(from, 256 - amount) + dim(to, amount);
}

/* Adds light, up to white. */
static inline host_color lighten(host_color color, host_color light, int32_t amount) {
    light = dim(light, amount);
    uint32_t outer = (color & 0xFF00FF) + (light & 0xFF00FF);
    uint32_t green = (color & 0xFF00) + (light & 0xFF00);
    uint32_t overflow = ((outer & 0x1000100) | (green & 0x10000)) >> 8;
    return (outer & 0xFF00FF) | (green & 0xFF00) | overflow * 0xFF;
}

/* From -256 to 256. A turn is 65536. */
static inline int32_t wave(uint32_t angle) {
    return tk_sin((tk_angle)angle) / 256;
}

/* sky.c */
void paint_sky(host_canvas *canvas, tk_time time);

/* moth.c */
void paint_moth(host_canvas *canvas, const tk_sprite *moth);

#endif
