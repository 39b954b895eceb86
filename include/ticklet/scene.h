/* Scenes are game states: title, play, game over. A world begins in one with no name. */
#ifndef TICKLET_SCENE_H
#define TICKLET_SCENE_H

#include "task.h"

/* It is copied, but the name is not. Every field may be zero. */
typedef struct tk_scene_def {
    const char *name;
    tk_handler *enter;
    tk_handler *exit;   /* before the scene's tasks, entities, jobs and timers end */
    tk_handler *pause;  /* another scene was pushed over this one */
    tk_handler *resume; /* and was popped again */
    intptr_t data;      /* for each handler; main gets it as its args pointer */
    tk_task_fn *main;   /* spawned after enter */
} tk_scene_def;

#define TK_MAX_SCENE_REQUESTS 4 /* in one step */

TK_BEGIN_DECLS

/* Inside a step, these take effect at its end, in the order asked. Of two changes in a row the
 * later wins. Between steps they take effect at once, and new tasks start in the next step. */

/* Ends the top scene, zeroes tk_clock and enters the new one. What is persistent goes on. */
TK_API tk_status tk_scene_change(tk_world *world, const tk_scene_def *def);

/* Pauses the top scene and enters the new one over it. */
TK_API tk_status tk_scene_push(tk_world *world, const tk_scene_def *def);

/* Ends the top scene and resumes the one under it. */
TK_API tk_status tk_scene_pop(tk_world *world);

/* The top scene's name, or "". */
TK_API const char *tk_scene_name(const tk_world *world);

/* 1, and one more for each pushed scene. */
TK_API uint32_t tk_scene_depth(const tk_world *world);

/* The top scene's own group. Persistent code names it to create something that is not. */
TK_API tk_group tk_scene_group(const tk_world *world);

TK_END_DECLS

#endif
