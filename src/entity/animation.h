/* Animations, as the rest of the layer sees them. */
#ifndef TICKLET_ENTITY_ANIMATION_H
#define TICKLET_ENTITY_ANIMATION_H

#include "action.h"

const char *tk_animation_fault(const tk_animation *animation);

/* `ending` is memory for an action if it is TK_PLAY_VANISH, and otherwise null. */
void tk_reel_start(tk_world *world, tk_entity_record *entity, const tk_animation *animation,
                   tk_action *ending);

TK_INLINE bool tk_reel_due(const tk_reel *reel, tk_time now) {
    return (reel->flags & TK_REEL_PLAYING) && now - reel->due <= TK_MAX_JIFFIES;
}

void tk_reel_run(tk_reel *reel, tk_time now);

#endif
