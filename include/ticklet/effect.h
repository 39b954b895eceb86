/* Effects: sounds, rumbles and all else that leaves the world and cannot be taken back. */
#ifndef TICKLET_EFFECT_H
#define TICKLET_EFFECT_H

#include "duration.h"

typedef struct tk_effect {
    tk_time at; /* tk_now when it was emitted */
    int32_t kind, value;
} tk_effect;

TK_BEGIN_DECLS

/* Queues an effect for the host. Negative kinds are reserved for the library. A full queue is
 * reported only to on_error, so that the game's logic cannot come to depend on it. */
TK_API void tk_effect_emit(tk_world *world, int32_t kind, int32_t value);

/* Returns the effects of the last step, oldest first, valid until the next step or restore. An
 * effect emitted between steps comes with the step after it. To mute a step, do not read its
 * effects. */
TK_API const tk_effect *tk_effects(const tk_world *world, size_t *count);

TK_END_DECLS

#endif
