/* Scenes are game states: title, play, game over. A world begins in a scene with no name. */
#ifndef TICKLET_SCENE_H
#define TICKLET_SCENE_H

#include "task.h"

/* The library copies this struct, but not the name's text. Every field may be zero. */
typedef struct tk_scene_def {
    const char *name;
    tk_handler *enter;  /* the scene has begun */
    tk_handler *exit;   /* before the scene's tasks, entities, jobs and timers end */
    tk_handler *pause;  /* another scene was pushed over this one */
    tk_handler *resume; /* the scene over this one was popped */
    intptr_t data;      /* passed to each handler, and to main as its args pointer */
    tk_task_fn *main;   /* spawned after enter */
} tk_scene_def;

#define TK_MAX_SCENE_REQUESTS 4 /* in one step */

TK_BEGIN_DECLS

/* Inside a step, the three calls below take effect at the step's end, in the order made. Of two
 * scene changes in a row, the later wins. Between steps the calls take effect at once, and new
 * tasks start in the next step.
 *
 * A change or a push is refused with TK_ERR_CAPACITY if there is no room for the scene's task: its
 * main, or a script's routine. If the room has gone by the step's end, it is refused then, to
 * on_error, and the requests after it are dropped. The handlers cannot use up that room. */

/* Ends the top scene, zeroes tk_clock and enters the new one. What is persistent goes on. */
TK_API tk_status tk_scene_change(tk_world *world, const tk_scene_def *def);

/* Pauses the top scene and enters the new one over it. */
TK_API tk_status tk_scene_push(tk_world *world, const tk_scene_def *def);

/* Ends the top scene and resumes the one under it. */
TK_API tk_status tk_scene_pop(tk_world *world);

/* The top scene's name, or "". */
TK_API const char *tk_scene_name(const tk_world *world);

/* Returns the depth of the scene stack: 1, plus one for each pushed scene. */
TK_API uint32_t tk_scene_depth(const tk_world *world);

/* The top scene's own group. Persistent code puts this group in a def to create something that is
 * not persistent. */
TK_API tk_group tk_scene_group(const tk_world *world);

TK_END_DECLS

#endif
