/* Tweens take something smoothly to a value, and arrive at an exact jiffy. */
#ifndef TICKLET_TWEEN_H
#define TICKLET_TWEEN_H

#include "entity.h"

/* clang-format off */
typedef enum tk_ease {
    TK_EASE_LINEAR,
    TK_EASE_IN_QUAD,    TK_EASE_OUT_QUAD,    TK_EASE_IN_OUT_QUAD,
    TK_EASE_IN_CUBIC,   TK_EASE_OUT_CUBIC,   TK_EASE_IN_OUT_CUBIC,
    TK_EASE_IN_QUART,   TK_EASE_OUT_QUART,   TK_EASE_IN_OUT_QUART,
    TK_EASE_IN_SINE,    TK_EASE_OUT_SINE,    TK_EASE_IN_OUT_SINE,
    TK_EASE_IN_EXPO,    TK_EASE_OUT_EXPO,    TK_EASE_IN_OUT_EXPO,
    TK_EASE_IN_CIRC,    TK_EASE_OUT_CIRC,    TK_EASE_IN_OUT_CIRC,
    TK_EASE_IN_BACK,    TK_EASE_OUT_BACK,    TK_EASE_IN_OUT_BACK,
    TK_EASE_IN_ELASTIC, TK_EASE_OUT_ELASTIC, TK_EASE_IN_OUT_ELASTIC,
    TK_EASE_IN_BOUNCE,  TK_EASE_OUT_BOUNCE,  TK_EASE_IN_OUT_BOUNCE
} tk_ease;
/* clang-format on */

typedef enum tk_property {
    TK_PROPERTY_POSITION, /* the offset, for an attached entity; paths use this property too */
    TK_PROPERTY_X,
    TK_PROPERTY_Y,
    TK_PROPERTY_HEIGHT,
    TK_PROPERTY_FACING, /* the shorter way round; if relative, by any number of turns */
    TK_PROPERTY_OPACITY
} tk_property;

typedef struct tk_tween_def {
    tk_property property;
    tk_vec position; /* the goal, for TK_PROPERTY_POSITION */
    int32_t value;   /* the goal for the others: a tk_fixed, a tk_angle or an opacity */
    tk_duration duration;
    tk_ease ease;
    bool relative; /* the goal is relative to the current value */
    bool bounce;   /* there and back, again and again */
} tk_tween_def;

TK_BEGIN_DECLS

/* Returns the easing curve's value at `progress`, which is clamped from 0 to TK_FIXED_ONE. An
 * unknown curve is treated as linear. */
TK_API tk_fixed tk_ease_at(tk_ease ease, tk_fixed progress);

/* Starts a tween on the entity's clock. It replaces any tween of that property, and zeroes the
 * velocity and acceleration along the axes that it drives. */
TK_API tk_status tk_tween_start(tk_world *world, tk_entity entity, const tk_tween_def *def);

/* Stops the tween, and leaves the property at its current value. */
TK_API void tk_tween_stop(tk_world *world, tk_entity entity, tk_property property);

/* Waits for the property's tween to arrive and returns true, at once if there is no tween. A
 * bouncing tween arrives at each end. The wait ends with TK_GONE if the tween is replaced or
 * stopped, or the entity is removed. The tween continues however the wait ends. */
TK_API bool tk_await_tween(tk_self *self, tk_entity entity, tk_property property);

/* The calls below start a tween and wait for it. However the wait ends, the tween stops with it. */
TK_API bool tk_tween(tk_self *self, tk_entity entity, const tk_tween_def *def);
TK_API bool tk_move_to(tk_self *self, tk_entity entity, tk_vec position, tk_duration duration,
                       tk_ease ease);
TK_API bool tk_fade_to(tk_self *self, tk_entity entity, uint8_t opacity, tk_duration duration,
                       tk_ease ease);

/* Tweens any number, such as a screen's brightness, on the task's clock. `value` is written once a
 * step. To rewind with the world, it must be in tk_state, from tk_alloc, or a task's local. */
TK_API bool tk_tween_value(tk_self *self, int32_t *value, int32_t to, tk_duration duration,
                           tk_ease ease);

TK_END_DECLS

#endif
