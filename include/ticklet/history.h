/* Rewind: a history that can put its world back to any recent frame. */
#ifndef TICKLET_HISTORY_H
#define TICKLET_HISTORY_H

#include "base.h"

/* A history records its world's steps automatically. It keeps every frame's input, and a snapshot
 * at intervals. When it is full, it drops the oldest frames. A tk_restore or a load that the
 * history did not make empties it. */
typedef struct tk_history tk_history;

/* A zero field picks its default. */
typedef struct tk_history_def {
    size_t budget; /* the most bytes that the history will ever use. Default: 8,000,000 */
    void *memory;  /* `budget` bytes from the host, at any alignment. Default: malloc, if any */

    /* Frames between snapshots, and so the most that a seek runs again. At most 65,535. Default:
     * 30. */
    uint32_t keyframe_every;
} tk_history_def;

/* The frames that a history holds, as values of tk_frame. Both ends are included. */
typedef struct tk_history_info {
    uint32_t oldest, newest;
    size_t bytes; /* how much of the budget is in use */
} tk_history_info;

TK_BEGIN_DECLS

/* A null def picks all defaults. Null if refused. None of these calls is allowed inside a step. */
TK_API tk_history *tk_history_create(tk_world *world, const tk_history_def *def);

/* May be called before or after the world is destroyed. Null is ignored. */
TK_API void tk_history_destroy(tk_history *history);

/* Restores the world to just after the step of that frame, with no effects to play. Later frames
 * stay within reach until the next tk_step, which goes on from here. A frame that is not held is
 * refused. */
TK_API tk_status tk_history_seek(tk_history *history, uint32_t frame);

/* Goes back by this many frames, or as far as it can. Returns how many frames it went back. */
TK_API uint32_t tk_history_rewind(tk_history *history, uint32_t frames);

/* Call this after the host has changed the world between steps in any way but input, such as by a
 * spawn. It takes a snapshot, since running the frames again would miss the change. */
TK_API tk_status tk_history_mark(tk_history *history);

TK_API tk_history_info tk_history_get(const tk_history *history);

TK_END_DECLS

#endif
