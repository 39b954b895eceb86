/* Animations, as the rest of the layer sees them. */
#ifndef TICKLET_ENTITY_ANIMATION_H
#define TICKLET_ENTITY_ANIMATION_H

#include "entity_action.h"

/* Why the animation is invalid, or null. */
const char *tk_animation_fault(const tk_animation *animation);

/* `vanishing` is memory for an action if the play is TK_PLAY_VANISH, and otherwise null. */
void tk_animation_begin(tk_world *world, tk_entity_record *entity, const tk_animation *animation,
                        tk_entity_action *vanishing);

TK_INLINE bool tk_animation_due(const tk_animation_state *playback, tk_time now) {
    return (playback->flags & TK_ANIMATION_IS_PLAYING) && now - playback->due <= TK_MAX_JIFFIES;
}

/* Advances through every frame that is due by `now`. */
void tk_animation_run(tk_animation_state *playback, tk_time now);

#endif
