/* Animation on the clock. It picks an entity's frame number, and the host draws that. */
#ifndef TICKLET_ANIMATION_H
#define TICKLET_ANIMATION_H

#include "entity.h"

typedef enum tk_play {
    TK_PLAY_LOOP,        /* 0 1 2 0 1 2 ... */
    TK_PLAY_ONCE,        /* 0 1 2, and stays there */
    TK_PLAY_BOUNCE,      /* 0 1 2 1 0 1 2 ... */
    TK_PLAY_BOUNCE_ONCE, /* 0 1 2 1 0, and stays there */
    TK_PLAY_VANISH       /* 0 1 2, and then the entity ends as if its lifetime were over */
} tk_play;

/* A run of frames and how to play it. The library copies this struct. */
struct tk_animation {
    uint16_t first, count; /* the first frame, and how many there are: 1 to 32767 */
    tk_duration rate;      /* how long a frame shows: TK_FPS(12), TK_MS(80); up to 65535 jiffies */
    tk_play play;
    bool backward;     /* from the last frame to the first */
    bool flip_on_back; /* a bounce is drawn mirrored on its way back */
};

TK_BEGIN_DECLS

/* Starts the animation from its beginning, now. A null animation stops on the current frame. */
TK_API tk_status tk_animate(tk_world *world, tk_entity entity, const tk_animation *animation);

TK_API uint16_t tk_entity_frame(const tk_world *world, tk_entity entity);

/* Sets the frame, and stops any animation. */
TK_API void tk_entity_set_frame(tk_world *world, tk_entity entity, uint16_t frame);

/* Waits until the last frame has been shown for its full time, and returns true in that jiffy. For
 * a repeating animation, that is the end of the current round. Returns true at once if no animation
 * is playing. The wait ends with TK_GONE if the animation is replaced or stopped, or the entity is
 * removed. */
TK_API bool tk_await_animation(tk_self *self, tk_entity entity);

TK_END_DECLS

#endif
